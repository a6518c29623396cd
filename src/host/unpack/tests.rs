use std::io::Write;

use serde_json::json;

use crate::diagnostic::Problem;
use crate::host::Disk;
use crate::sim::testing::*;

const EXTENSIONS: [&str; 3] = ["gz", "xz", "zst"];
const KEYS: &[u8] = b"a\nbc\na\n";

fn packed(extension: &str, bytes: &[u8]) -> Vec<u8> {
    match extension {
        "gz" => {
            let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
            encoder.write_all(bytes).unwrap();
            encoder.finish().unwrap()
        }
        "xz" => liblzma::encode_all(bytes, 0).unwrap(),
        _ => zstd::encode_all(bytes, 1).unwrap(),
    }
}

/// The keys of a text trace in a real file.
fn keys(extension: &str, bytes: &[u8]) -> Result<String, Problem> {
    let (folder, name) = (tempfile::tempdir().unwrap(), format!("keys.{extension}"));
    std::fs::write(folder.path().join(&name), bytes).unwrap();
    let fields = json!({"path": name, "format": "text"});
    Ok(spelled(&recipe_in(&environment(&Disk::folder(folder.path())), "trace", &fields, &[])?.build()?))
}

#[test]
fn long_files_of_several_members_are_read_whole() {
    let expected: Vec<String> = (0..20_000).map(|index| format!("{index:050}")).collect();
    let text = expected.join("\r\n").into_bytes();
    for extension in EXTENSIONS {
        let members = [&text[..1001], &[], &text[1001..]].map(|part| packed(extension, part)).concat();
        assert!(keys(&extension.to_uppercase(), &members).unwrap() == expected.join(" "), "{extension}");
    }
}

#[test]
fn gzip_can_be_padded_with_zeros_and_nothing_else() {
    let member = packed("gz", KEYS);
    for zeros in [1, 512, 100_000] {
        let padded = [member.clone(), vec![0; zeros]].concat();
        assert_eq!(keys("gz", &padded).unwrap(), "a bc a");
        assert_eq!(keys("gz", &padded.repeat(2)).unwrap(), "a bc a a bc a");
        assert!(keys("gz", &[&padded[..], b"and something else"].concat()).is_err());
    }
}

#[test]
fn zstd_can_use_its_longest_window() {
    // A frame that declares a window of 2³¹ bytes, as `zstd --long=31` writes for a pipe, and has one raw block.
    let header = [0x28, 0xB5, 0x2F, 0xFD, 0, (31 - 10) << 3, (KEYS.len() as u8) << 3 | 1, 0, 0];
    assert_eq!(keys("zst", &[&header, KEYS].concat()).unwrap(), "a bc a");
}

#[test]
fn a_cut_file_gives_no_partial_result() {
    for extension in EXTENSIONS {
        let whole = packed(extension, KEYS);
        for length in 1..whole.len() {
            let problem = keys(extension, &whole[..length]).unwrap_err();
            assert!(problem.message.contains("past byte") && problem.hint.unwrap().contains("cut short"));
        }
    }
}

#[test]
fn a_mutated_file_loads_or_is_refused_by_name() {
    let mut rng = seeded_rng();
    for extension in EXTENSIONS {
        let whole = packed(extension, KEYS);
        for _ in 0..200 {
            match keys(extension, &mutated(&whole, &mut rng)) {
                // This zstd frame has no checksum.
                Ok(keys) => assert!(keys == "a bc a" || extension == "zst", "{extension}: {keys}"),
                Err(problem) => assert!(problem.message.contains("keys."), "{problem}"),
            }
        }
    }
}
