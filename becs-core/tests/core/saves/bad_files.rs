use becs_core::*;

use super::format_1::farm;
use super::game::*;

const FORMAT_AT: usize = 8;
const CHECKSUM_AT: usize = 20;
const BODY_AT: usize = 24;

#[test]
fn damaged_and_foreign_files_are_refused_and_change_nothing() {
    let [mut game, _] = farm();
    let save = game.save().unwrap();
    run(&mut game, 1);
    let hash = game.hash();

    for len in 0..save.len() {
        assert_says(
            game.load_save(&save[..len]),
            if len < FORMAT_AT { "not a BECS save" } else { "cut short" },
        );
    }
    for at in CHECKSUM_AT..save.len() {
        let mut flipped = save.clone();
        flipped[at] ^= 1 << (at % 8);
        assert_says(game.load_save(&flipped), "checksum");
    }
    let mut newer = save.clone();
    newer[FORMAT_AT] = 3;
    assert_says(game.load_save(&newer), "its format, 3, is newer than this BECS, which reads up to 2");
    assert_says(game.load_save(&[&save[..], b"\n"].concat()), "damaged");
    assert_says(game.load_save(FARM.as_bytes()), "not a BECS save");
    assert_eq!(game.hash(), hash);
}

#[test]
fn a_file_is_judged_by_its_header_before_it_is_read() {
    let (folder, [mut game, _]) = (tempfile::tempdir().unwrap(), farm());
    let path = folder.path().join("game.save");
    game.save_to(&path).unwrap();
    assert!(is_save(&path) && !is_save(folder.path()));
    game.open_save(&path).unwrap();
    if cfg!(unix) {
        // It takes no room on disk.
        std::fs::File::options().write(true).open(&path).unwrap().set_len(1 << 38).unwrap();
        assert_says(game.open_save(&path), "game.save`: it is damaged: it has 274877906944 bytes");
    }
    assert_says(game.open_save(folder.path()), "not a regular file");
}

/// Every other byte after the maps is changed in turn, as a faulty tool might, and the checksum is made to match.
#[test]
fn wrong_content_under_a_right_checksum_is_refused_or_runs() {
    let [mut executor, mut reference] = farm();
    let save = executor.save().unwrap();
    // The scene is text, after its length. Other tests spoil text.
    let maps_at = save.windows(12).position(|text| text == b"(version: 1,").unwrap();
    let maps_end = maps_at + u64::from_le_bytes(save[maps_at - 8..maps_at].try_into().unwrap()) as usize;
    let (mut refused, mut ran) = (0, 0);
    for at in (BODY_AT..BODY_AT + 28).chain(maps_end..save.len()).step_by(2) {
        let mut wrong = save.clone();
        wrong[at] ^= [1, 0xff, 2][at % 3];
        let checksum = crc32fast::hash(&wrong[BODY_AT..]);
        wrong[CHECKSUM_AT..BODY_AT].copy_from_slice(&checksum.to_le_bytes());

        let before = executor.hash();
        if executor.load_save(&wrong).is_err() {
            assert_eq!(executor.hash(), before, "byte {at}");
            refused += 1;
            continue;
        }
        reference.load_save(&wrong).unwrap();
        for _ in 0..3 {
            assert_eq!((executor.tick(), reference.tick()), (Ok(()), Ok(())), "byte {at}");
        }
        assert_eq!(executor.hash(), reference.hash(), "byte {at}");
        ran += 1;
    }
    assert!(refused > 250 && ran > 50, "{refused} were refused and {ran} ran");
}

#[test]
fn a_save_is_held_to_the_limits() {
    let mut options = Options::default();
    options.limits.entities = 4;
    let save = farm()[0].save().unwrap();
    assert_says(Simulation::new(registry(), options).load_save(&save), "the limit `entities`");
}
