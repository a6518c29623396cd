//! The site's own words.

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
    RERUN "rerun" ["To run it again", "Yeniden çalıştırmak için", "Erneut ausführen mit"]
        "Above the command that gives a number."
    WAS "was" ["Before the change", "Değişiklikten önce", "Vor der Änderung"]
        "Before the old value of a number that has changed."
    CLAIM "claim" ["Claim", "İddia", "Behauptung"] "Names the ✓ after a sentence, for a screen reader."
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
    ] "Under the controls, when a setting could not be measured."
    STILL_SHOWN "still-shown" ["Still shown:", "Gösterilen:", "Weiterhin gezeigt:"]
        "Before the last setting that worked."
    RESET "reset" ["Reset", "Sıfırla", "Zurücksetzen"] "The button that returns to the author's settings."
    MORE_RESULTS "more-results" ["Show more", "Daha fazlasını göster", "Mehr anzeigen"]
        "Under a search's first results."
    MORE_CODE "more-code" [
        "Scroll for the rest of the line",
        "Satırın devamı için kaydırın",
        "Für den Rest der Zeile scrollen"
    ] "Under code that is wider than the screen."
    ALL_LINES "all-lines" ["Show all {1} lines", "{1} satırın hepsini göster", "Alle {1} Zeilen anzeigen"]
        "Unfolds long code. {1} is a number above 40."
    LEGEND_NUMBER "legend-number" [
        "A dotted number comes from the lesson's experiment. Press it to see how it came about.",
        "Altında noktalı çizgi olan sayılar dersin deneyinden gelir. Nasıl bulunduğunu görmek için sayıya basın.",
        "Eine gepunktet unterstrichene Zahl stammt aus dem Experiment der Lektion. Ein Klick zeigt, wie sie zustande kam."
    ] "On the front page, beside such a number."
    LEGEND_CLAIM "legend-claim" [
        "A ticked sentence was checked against the measurements. Press the tick to see the check.",
        "Bu işareti taşıyan cümle ölçümlerle sınanmıştır. Sınamayı görmek için işarete basın.",
        "Ein Satz mit Häkchen wurde an den Messungen geprüft. Ein Klick auf das Häkchen zeigt die Prüfung."
    ] "On the front page, beside a ✓."
    WHOLE_COURSE "whole-course" [
        "All lessons on one page, to print",
        "Yazdırmak için bütün dersler tek sayfada",
        "Alle Lektionen auf einer Seite, zum Drucken"
    ] "A link on the front page."
    LICENSE "license" ["Licence:", "Lisans:", "Lizenz:"]
        "At the foot of a page, before the name of the course's licence."
    SOURCE "source" ["The course's source files", "Dersin kaynak dosyaları", "Die Quelldateien des Kurses"]
        "The link to the repository."
    BACK "back" ["Back", "Geri", "Zurück"] "Returns from an operand to the calculation that has it."
    CODE "code" ["Code and command", "Kod ve komut", "Code und Befehl"] "Unfolds a number's formula as it was typed."
    EXACT "exact" ["More exactly:", "Daha kesin değeri:", "Genauer:"] "Before a rounded number's further digits."
    MARGIN "margin" ["95% interval:", "%95 güven aralığı:", "95-%-Konfidenzintervall:"] "Before the margin of a mean."
    FROM_LESSON "from-lesson" ["From the lesson:", "Geldiği ders:", "Aus der Lektion:"]
        "Before the link to the lesson that a number came from."
    GIVEN "given" [
        "The author chose this value. It was not measured.",
        "Bu değeri yazar seçti; ölçülmedi.",
        "Dieser Wert wurde vorgegeben, nicht gemessen."
    ] "In a number's origin."
    RUN_SETTING "run-setting" [
        "This is a setting of the experiment. It was not measured.",
        "Bu, deneyin bir ayarıdır; ölçülmedi.",
        "Das ist eine Einstellung des Experiments, kein Messwert."
    ] "In a number's origin."
    ITEM "item" ["One item of this list.", "Bu listenin bir öğesi.", "Ein Element dieser Liste."]
        "In a number's origin, under the list's label."
    MEASURED_BY "measured-by" [
        "Measured by running the model “{1}”.",
        "“{1}” modeli koşularak ölçüldü.",
        "Gemessen durch Ausführen des Modells „{1}“."
    ] "In a number's origin. {1} is a name such as cache."
    WORKLOAD "workload" ["Its workload was “{1}”.", "İş yükü: “{1}”.", "Die Last war „{1}“."]
        "Follows the name of the model. {1} is the name of the requests that it was given."
    ONE_RUN "one-run" [
        "It comes from a single run.",
        "Tek bir koşumun sonucudur.",
        "Der Wert stammt aus einem einzigen Lauf."
    ] "In a number's origin."
    MEAN_OF_RUNS "mean-of-runs" [
        "It is the mean of {1} runs, each with its own seed.",
        "Her biri ayrı tohumla yapılan {1} koşumun ortalamasıdır.",
        "Es ist der Mittelwert aus {1} Läufen mit je eigenem Seed."
    ] "In a number's origin. {1} is 2 or more."
    FROM_FILE "from-file" ["Read from the data “{1}”.", "“{1}” verisinden okundu.", "Aus den Daten „{1}“ gelesen."]
        "In a number's origin. {1} is the name of a data file."
    MEAN_OF_LINES "mean-of-lines" [
        "It is the mean of {1} rows.",
        "{1} satırın ortalamasıdır.",
        "Es ist der Mittelwert aus {1} Zeilen."
    ] "Follows the name of a data file. {1} is 2 or more."
    PRINTED_BY "printed-by" [
        "Printed by the program “{1}”.",
        "“{1}” programının çıktısından okundu.",
        "Vom Programm „{1}“ ausgegeben."
    ] "In a number's origin."
    INTERVAL "interval" [
        "The margin of a mean, which gives its 95% interval.",
        "Bir ortalamanın %95 güven aralığını veren hata payı.",
        "Die Fehlerspanne eines Mittelwerts, die sein 95-%-Konfidenzintervall ergibt."
    ] "In a number's origin."
    WORKED_BY_ROW "worked-by-row" [
        "Worked out for each row.",
        "Her satır için ayrı hesaplandı.",
        "Für jede Zeile berechnet."
    ] "In the origin of a whole column."
    WORKED_FROM_MEANS "worked-from-means" [
        "It rests on {1} repeats, and the operands are their means, so the result can differ a little from this line's.",
        "{1} tekrara dayanır; işlemdeki sayılar ortalama olduğundan sonuç bu satırınkinden biraz sapabilir.",
        "Der Wert beruht auf {1} Wiederholungen. Die Operanden sind deren Mittelwerte, daher kann er etwas von dieser Rechnung abweichen."
    ] "Under a calculation. {1} is 2 or more."
    FOR_EACH "for-each" [
        "The list has one value for each “{1}”.",
        "Listede her “{1}” için bir değer var.",
        "Die Liste hat einen Wert je „{1}“."
    ] "Under the calculation of a table's cell. {1} is the label of a setting."
    NOT_PUBLISHED "not-published" [
        "This page doesn't publish that value.",
        "Bu sayfa o değeri yayımlamıyor.",
        "Diese Seite veröffentlicht den Wert nicht."
    ] "In place of an operand that comes from private data."
    ROWS "rows" ["rows: {1}", "satır sayısı: {1}", "Zeilen: {1}"]
        "In a calculation, stands for some rows of a table. {1} is how many."
    TRUE "true" ["true", "doğru", "wahr"] "In a calculation."
    FALSE "false" ["false", "yanlış", "falsch"] "In a calculation."
    MIN "min" ["least of ({1})", "en küçük ({1})", "Minimum ({1})"]
        "In a calculation. Keep each number in braces, once."
    MAX "max" ["greatest of ({1})", "en büyük ({1})", "Maximum ({1})"]
        "In a calculation. Keep each number in braces, once."
    SUM "sum" ["sum of ({1})", "toplam ({1})", "Summe ({1})"] "In a calculation. Keep each number in braces, once."
    MEAN "mean" ["mean of ({1})", "ortalama ({1})", "Mittelwert ({1})"]
        "In a calculation. Keep each number in braces, once."
    MEDIAN "median" ["median of ({1})", "ortanca ({1})", "Median ({1})"]
        "In a calculation. Keep each number in braces, once."
    STDEV "stdev" ["standard deviation of ({1})", "standart sapma ({1})", "Standardabweichung ({1})"]
        "In a calculation. Keep each number in braces, once."
    LEN "len" ["number of ({1})", "adet ({1})", "Anzahl ({1})"] "In a calculation. Keep each number in braces, once."
    INCREASING "increasing" ["({1}) rises at each step", "({1}) her adımda artıyor", "({1}) steigt bei jedem Schritt"]
        "In a calculation. Keep each number in braces, once."
    DECREASING "decreasing" ["({1}) falls at each step", "({1}) her adımda azalıyor", "({1}) fällt bei jedem Schritt"]
        "In a calculation. Keep each number in braces, once."
    AND "and" ["{1} and {2}", "{1} ve {2}", "{1} und {2}"] "In a calculation. Keep each number in braces, once."
    OR "or" ["{1} or {2}", "{1} ya da {2}", "{1} oder {2}"] "In a calculation. Keep each number in braces, once."
    NOT "not" ["not {1}", "{1} değil", "nicht {1}"] "In a calculation. Keep each number in braces, once."
    IN "in" ["{1} is in {2}", "{1}, {2} içinde var", "{1} ist in {2} enthalten"]
        "In a calculation. Keep each number in braces, once."
    NOT_IN "not-in" ["{1} is not in {2}", "{1}, {2} içinde yok", "{1} ist nicht in {2} enthalten"]
        "In a calculation. Keep each number in braces, once."
    BECAUSE "because" ["{1}, because {2}", "{1}, çünkü {2}", "{1}, denn {2}"]
        "In a calculation. Keep each number in braces, once."
    ABOUT "about" [
        "{1} is within {3} of {2}",
        "{1}, en çok {3} sapmayla {2} kadar",
        "{1} weicht um höchstens {3} von {2} ab"
    ] "In a calculation. Keep each number in braces, once."
    APART "apart" [
        "the 95% intervals of {1} and {2} don't overlap",
        "{1} ile {2} sayılarının %95 güven aralıkları örtüşmüyor",
        "die 95-%-Intervalle von {1} und {2} überlappen sich nicht"
    ] "In a calculation. Keep each number in braces, once."
    ROUND "round" ["rounded ({1})", "yuvarlanmış ({1})", "gerundet ({1})"]
        "In a calculation. Keep each number in braces, once."
    FLOOR "floor" ["rounded down ({1})", "aşağı yuvarlanmış ({1})", "abgerundet ({1})"]
        "In a calculation. Keep each number in braces, once."
    CEIL "ceil" ["rounded up ({1})", "yukarı yuvarlanmış ({1})", "aufgerundet ({1})"]
        "In a calculation. Keep each number in braces, once."
    ABS "abs" ["absolute value of ({1})", "mutlak değer ({1})", "Betrag ({1})"]
        "In a calculation. Keep each number in braces, once."
    PERCENTILE "percentile" ["percentile {2} of ({1})", "{2}. yüzdelik ({1})", "{2}. Perzentil ({1})"]
        "In a calculation. Keep each number in braces, once."
    REPLACES "replaces" ["replaces another sentence", "başka bir cümlenin yerine", "ersetzt einen anderen Satz"]
        "Follows a sentence that the author wrote for when a claim is false."
    OTHERWISE "otherwise" [
        "At this setting, this sentence replaces another",
        "Bu ayarda bu cümle bir başkasının yerini alıyor",
        "Bei dieser Einstellung ersetzt dieser Satz einen anderen"
    ] "The title above such a sentence's claim."
    REPLACED "replaced" [
        "Before the change, it read:",
        "Değişiklikten önce şöyleydi:",
        "Vor der Änderung stand hier:"
    ] "Above the sentence that was replaced."
    OTHER_NEEDS "other-needs" [
        "The other sentence needs all of this to hold:",
        "Öteki cümle için bunların hepsi doğru olmalıydı:",
        "Für den anderen Satz müsste all dies gelten:"
    ] "Above the parts of a false claim."
    LOADING "loading" ["Loading this setting…", "Bu ayar yükleniyor…", "Diese Einstellung wird geladen …"]
        "Under the controls, when the network is slow."
    NOT_LOADED "not-loaded" [
        "This setting could not be loaded.",
        "Bu ayar yüklenemedi.",
        "Diese Einstellung konnte nicht geladen werden."
    ] "Under the controls, when the network fails."
    RETRY "retry" ["Try again", "Yeniden dene", "Erneut versuchen"] "A button, after a setting could not be loaded."
    NOT_OFFERED "not-offered" [
        "The address asks for a value that isn't offered:",
        "Adreste istenen değer sunulmuyor:",
        "Die Adresse nennt einen Wert, der nicht angeboten wird:"
    ] "Under the controls, before that value."
}

const IN_FRAMES: &[Phrase] = &[
    SKIP,
    LESSONS,
    ALL_LESSONS,
    PREVIOUS,
    NEXT,
    LANGUAGE,
    THEME,
    CLOSE,
    SEARCH,
    LICENSE,
    SOURCE,
    LEGEND_NUMBER,
    LEGEND_CLAIM,
    WHOLE_COURSE,
];

const IN_SCRIPTS: &[Phrase] = &[
    CLOSE,
    COPY,
    COPIED,
    RESULTS,
    NO_RESULTS,
    NO_INDEX,
    RERUN,
    WAS,
    HOLDS,
    FAILS,
    AS_WRITTEN,
    CHANGED_NUMBERS,
    FALSE_SENTENCES,
    HELD_SENTENCES,
    NO_RESULT,
    STILL_SHOWN,
    CONTROLS,
    MORE_RESULTS,
    MORE_CODE,
    ALL_LINES,
    SOURCE,
    BACK,
    CODE,
    EXACT,
    MARGIN,
    FROM_LESSON,
    TRUE,
    FALSE,
    OTHERWISE,
    REPLACED,
    OTHER_NEEDS,
    LOADING,
    NOT_LOADED,
    RETRY,
    NOT_OFFERED,
];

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

    /// Those that `page.hbs` and `contents.hbs` show, by the last part of their contexts, as in `{{words.all-lessons}}`.
    pub fn for_frames(&self) -> serde_json::Map<String, serde_json::Value> {
        let name = |phrase: &Phrase| phrase.context.trim_start_matches("deney:site.").to_owned();
        IN_FRAMES.iter().map(|phrase| (name(phrase), self.get(*phrase).into())).collect()
    }

    /// Those that the scripts show, which ask for `no-results` as `noResults`.
    pub fn for_scripts(&self) -> serde_json::Map<String, serde_json::Value> {
        let name = |phrase: &Phrase| {
            let mut parts = phrase.context.trim_start_matches("deney:site.").split('-');
            let first = parts.next().unwrap_or_default().to_owned();
            parts.fold(first, |name, part| name + &part[..1].to_uppercase() + &part[1..])
        };
        IN_SCRIPTS.iter().map(|phrase| (name(phrase), self.get(*phrase).into())).collect()
    }
}
