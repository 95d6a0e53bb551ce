use std::fs;
use std::path::Path;

use plyscale_train::{Recipe, Training};

const SMALL: Recipe = Recipe { games: 12, nodes: 60, epochs: 2, window: 2, imagined: 1, seed: 5 };

fn train(folder: &Path, recipe: Recipe, generations: usize, threads: usize) -> Vec<u8> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    pool.install(|| {
        let mut training = Training::open(folder, recipe).unwrap();
        while training.generations_done() < generations {
            training.next_generation(&|_, _, _| {}).unwrap();
        }
    });
    fs::read(folder.join(format!("generation-{generations:02}.nnue"))).unwrap()
}

#[test]
fn neither_threads_nor_interruptions_change_the_network() {
    let [whole, broken] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let expected = train(whole.path(), SMALL, 2, 1);
    assert_ne!(train(broken.path(), SMALL, 1, 3), expected);

    // A kill in the middle of writing a game, and then one in the second epoch.
    let games = fs::read(whole.path().join("generation-02.games")).unwrap();
    fs::write(broken.path().join("generation-02.games"), &games[..games.len() / 2]).unwrap();
    let killed = std::panic::catch_unwind(|| {
        let die =
            |what: &str, done, all| assert!(what != "positions learned" || done < all, "killed");
        Training::open(broken.path(), SMALL).unwrap().next_generation(&die).map(drop)
    });
    assert!(killed.is_err());
    assert_eq!(train(broken.path(), SMALL, 2, 2), expected);
}

#[test]
fn the_heatmap_learns_what_the_men_are_worth() {
    let folder = tempfile::tempdir().unwrap();
    let recipe = Recipe { games: 300, nodes: 30, epochs: 1, imagined: 0, ..SMALL };
    train(folder.path(), recipe, 1, 2);
    let (path, _) =
        Training::open(folder.path(), recipe).unwrap().fit_heatmap(&|_, _, _| {}).unwrap();
    let text = fs::read_to_string(path).unwrap();
    let values: Vec<i32> =
        text.split([',', '[']).filter_map(|word| word.trim().parse().ok()).collect();
    let worth: Vec<i32> = values.chunks(128).map(|man| man.iter().sum::<i32>() / 128).collect();
    let [pawn, knight, _, rook, queen, _] = worth[..] else { panic!("{worth:?}") };
    assert!(0 < pawn && pawn < knight && knight < rook && rook < queen, "{worth:?}");
}

#[test]
fn a_damaged_generation_is_named_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    train(folder.path(), Recipe { imagined: 0, ..SMALL }, 1, 1);
    let path = folder.path().join("generation-01.games");
    let mut games = fs::read(&path).unwrap();
    games.pop();
    fs::write(&path, &games).unwrap();
    let error =
        Training::open(folder.path(), SMALL).unwrap().fit_heatmap(&|_, _, _| {}).unwrap_err();
    assert!(error.to_string().ends_with("generation-01.games: game 12 is damaged"), "{error}");
    assert_eq!(fs::read(&path).unwrap(), games);
}

#[test]
fn a_folder_in_use_or_with_other_files_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let refusal = |path: &Path| Training::open(path, SMALL).err().unwrap().to_string();
    let _first = Training::open(&folder.path().join("nets"), SMALL).unwrap();
    assert!(refusal(&folder.path().join("nets")).contains("another training"));
    assert!(refusal(folder.path()).contains("other files"));
}
