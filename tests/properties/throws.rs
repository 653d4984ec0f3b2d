//! A few dozen of each game's throws. `cargo xtask bench throws` makes a thousand.

use crate::gallery;
use crate::throwing::{DIE, ELASTIC_JACK, Game, ROUGH_JACK};

fn play(game: &Game) {
    let model = gallery(game.model);
    for seed in 0..48 {
        let throw = game.throw(&model, seed).unwrap_or_else(|fault| panic!("{fault}"));
        assert!(!throw.fell_back, "{} with seed {seed}: {throw:?}", game.model);
    }
}

#[test]
fn the_elastic_jack_never_escapes() {
    play(&ELASTIC_JACK);
}

#[test]
fn the_rough_jack_comes_to_rest() {
    play(&ROUGH_JACK);
}

#[test]
fn the_die_comes_to_rest() {
    play(&DIE);
}
