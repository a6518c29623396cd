//! The site's own words.

use super::html::escape;
use crate::lesson::Phrase;
use crate::maps::HashMap;

/// Declares each phrase from its context, its English, Turkish and German, and what it is for.
macro_rules! phrases {
    ($($name:ident $context:literal [$english:literal, $turkish:literal, $german:literal] $purpose:literal)*) => {
        $(pub const $name: Phrase = Phrase {
            context: concat!("deney:site.", $context),
            english: $english,
            turkish: $turkish,
            german: $german,
            purpose: concat!("On the site. ", $purpose),
        };)*
        pub const PHRASES: &[Phrase] = &[$($name),*];
    };
}

phrases! {
    SKIP "skip" ["Skip to the text", "Metne geç", "Zum Text springen"]
        "The first link of a page, for those who use a keyboard."
    LESSONS "lessons" ["Lessons", "Dersler", "Lektionen"] "Names the menu of lessons."
    ALL_LESSONS "all-lessons" ["All lessons", "Bütün dersler", "Alle Lektionen"] "The link to the list of lessons."
    PREVIOUS "previous" ["Previous", "Önceki", "Zurück"] "Above the title of the lesson before this one."
    NEXT "next" ["Next", "Sonraki", "Weiter"] "Above the title of the lesson after this one."
    LANGUAGE "language" ["Language", "Dil", "Sprache"] "Names the menu of languages."
    THEME "theme" ["Light or dark", "Açık ya da koyu", "Hell oder dunkel"]
        "The button that changes the page's colours."
    CLOSE "close" ["Close", "Kapat", "Schließen"] "A button."
    COPY "copy" ["Copy", "Kopyala", "Kopieren"] "The button that copies code."
    COPIED "copied" ["Copied", "Kopyalandı", "Kopiert"] "That button, just after it was pressed."
    SEARCH "search" ["Search", "Ara", "Suchen"] "The search button, and the empty search box."
    RESULTS "results" ["Sections found:", "Bulunan bölüm:", "Gefundene Abschnitte:"]
        "Before the number of a search's results."
    NO_RESULTS "no-results" ["Nothing was found.", "Hiçbir şey bulunamadı.", "Nichts gefunden."]
        "In place of a search's results."
    NO_INDEX "no-index" [
        "The search could not be loaded.",
        "Arama yüklenemedi.",
        "Die Suche konnte nicht geladen werden."
    ] "In place of a search's results, when the network fails."
    NOTE "note" ["Note", "Not", "Hinweis"] "The title of a callout."
    TIP "tip" ["Tip", "İpucu", "Tipp"] "The title of a callout."
    IMPORTANT "important" ["Important", "Önemli", "Wichtig"] "The title of a callout."
    WARNING "warning" ["Warning", "Uyarı", "Warnung"] "The title of a callout."
    CAUTION "caution" ["Caution", "Dikkat", "Vorsicht"] "The title of a callout about a danger."
    SOLUTION "solution" ["Solution", "Çözüm", "Lösung"] "The title of a folded answer to an exercise."
    BACK_TO_TEXT "back-to-text" ["Back to the text", "Metne dön", "Zurück zum Text"] "The link from a footnote."
    DIAGRAM "diagram" [
        "A Mermaid diagram, shown as its source.",
        "Kaynak koduyla gösterilen bir Mermaid çizimi.",
        "Ein Mermaid-Diagramm, als Quelltext gezeigt."
    ] "Under a diagram that the site doesn't draw."
    TABLE "table" ["Table", "Tablo", "Tabelle"] "Names a table for a screen reader."
    MORE_COLUMNS "more-columns" [
        "Scroll for more columns",
        "Öteki sütunlar için kaydırın",
        "Für weitere Spalten scrollen"
    ] "Under a table that is wider than the screen."
    DOWNLOAD "download" ["Download CSV", "CSV indir", "CSV herunterladen"]
        "The link to the rows of a table or a chart."
    CHART_ROWS "chart-rows" ["The chart's rows", "Grafiğin satırları", "Die Zeilen des Diagramms"]
        "Opens a table of a chart's points."
    MEASURED "measured" ["Measured as", "Ölçülen büyüklük", "Gemessen als"]
        "Above the name of a number that a run measured."
    FORMULA "formula" ["Formula", "Formül", "Formel"] "Above the formula of a number."
    SETTING "setting" ["Given in the experiment as", "Deneyde verilen ad", "Im Experiment vorgegeben als"]
        "Above the name of a number that the author chose."
    ROW "row" ["Settings of its row", "Satırının ayarları", "Einstellungen der Zeile"]
        "Above the settings at which a number was measured."
    RERUN "rerun" ["To run it again", "Yeniden çalıştırmak için", "Erneut ausführen mit"]
        "Above the command that gives a number."
    WAS "was" ["Before the change", "Değişiklikten önce", "Vor der Änderung"]
        "Above the old value of a number that has changed."
    CLAIM "claim" ["Claim", "İddia", "Behauptung"] "Above the formula that guards a sentence."
    EVIDENCE "evidence" ["The numbers that it reads", "Dayandığı sayılar", "Die Zahlen dahinter"]
        "Above the numbers in a claim's formula."
    HOLDS "holds" ["The measurements bear this out", "Ölçümler bunu doğruluyor", "Die Messungen bestätigen das"]
        "Said of a sentence whose claim is true."
    FAILS "fails" [
        "The claim is false at this setting",
        "İddia bu ayarda yanlış",
        "Die Behauptung ist bei dieser Einstellung falsch"
    ] "The title above a claim that is false."
    DOES_NOT_HOLD "does-not-hold" [
        "does not hold at this setting",
        "bu ayarda geçerli değil",
        "gilt bei dieser Einstellung nicht"
    ] "Follows a sentence that is struck out."
    CONTROLS "controls" ["Settings", "Ayarlar", "Einstellungen"] "Names the controls that a reader can move."
    AS_WRITTEN "as-written" [
        "Move a setting, and the lesson follows.",
        "Bir ayarı oynatın; ders de değişsin.",
        "Ändern Sie eine Einstellung, und die Lektion folgt."
    ] "Under the controls, before one is moved."
    CHANGED_NUMBERS "changed-numbers" ["Numbers changed:", "Değişen sayı:", "Geänderte Zahlen:"]
        "Before a count, under the controls."
    FALSE_SENTENCES "false-sentences" ["Sentences that don't hold:", "Geçersiz cümle:", "Ungültige Sätze:"]
        "Before a count, under the controls."
    HELD_SENTENCES "held-sentences" [
        "Written for other numbers:",
        "Başka sayılar için yazılan:",
        "Für andere Zahlen geschrieben:"
    ] "Before a count of sentences, under the controls."
    HELD_LESSON "held-lesson" [
        "This lesson was written for other settings.",
        "Bu ders başka ayarlar için yazıldı.",
        "Diese Lektion wurde für andere Einstellungen geschrieben."
    ] "Under the title, when a setting has changed that the text may take for granted."
    NO_RESULT "no-result" [
        "There is no result for this setting.",
        "Bu ayar için sonuç yok.",
        "Für diese Einstellung gibt es kein Ergebnis."
    ] "Under the controls, when a setting failed or could not be loaded."
    STILL_SHOWN "still-shown" ["Still shown:", "Gösterilen:", "Weiterhin gezeigt:"]
        "Before the last setting that worked."
    RESET "reset" ["Reset", "Sıfırla", "Zurücksetzen"] "The button that returns to the author's settings."
}

/// The phrases in one language.
#[derive(Debug)]
pub struct Words(HashMap<&'static str, String>);

impl Words {
    pub fn new(translate: impl Fn(Phrase) -> String) -> Self {
        let phrases = PHRASES.iter().copied().chain([Phrase::CONTENTS, Phrase::HELD]);
        Self(phrases.map(|phrase| (phrase.context, translate(phrase))).collect())
    }

    pub fn get(&self, phrase: Phrase) -> &str {
        self.0.get(phrase.context).map_or(phrase.english, String::as_str)
    }

    pub fn html(&self, phrase: Phrase) -> String {
        escape(self.get(phrase))
    }

    /// All of them, by the last part of their contexts: a frame reads `{{words.all-lessons}}`.
    pub fn for_frames(&self) -> serde_json::Map<String, serde_json::Value> {
        let name = |phrase: &Phrase| phrase.context.trim_start_matches("deney:site.").to_owned();
        PHRASES.iter().map(|phrase| (name(phrase), self.get(*phrase).into())).collect()
    }

    /// Those that the scripts show, under the names by which they ask.
    pub fn for_scripts(&self) -> serde_json::Map<String, serde_json::Value> {
        let named = [
            ("close", CLOSE),
            ("copy", COPY),
            ("copied", COPIED),
            ("results", RESULTS),
            ("noResults", NO_RESULTS),
            ("noIndex", NO_INDEX),
            ("measured", MEASURED),
            ("formula", FORMULA),
            ("setting", SETTING),
            ("row", ROW),
            ("rerun", RERUN),
            ("was", WAS),
            ("claim", CLAIM),
            ("evidence", EVIDENCE),
            ("holds", HOLDS),
            ("fails", FAILS),
            ("asWritten", AS_WRITTEN),
            ("changedNumbers", CHANGED_NUMBERS),
            ("falseSentences", FALSE_SENTENCES),
            ("heldSentences", HELD_SENTENCES),
            ("noResult", NO_RESULT),
            ("stillShown", STILL_SHOWN),
        ];
        named.into_iter().map(|(name, phrase)| (name.to_owned(), self.get(phrase).into())).collect()
    }
}
