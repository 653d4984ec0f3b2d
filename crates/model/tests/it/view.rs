use dalembert_model::{Frame, Id, Model};

use crate::{errors, read, says, underlined};

const CART: &str = "
parameters: {side: 2}
coordinates: {x: 0}
templates:
  leg: {frames: {hip: {}, foot: {parent: hip}}, view: {follow: foot, only: hip}}
frames: {cart: {translate: [x, 0]}, leftover: {}}
parts: {left: {use: leg, parent: cart}, right: {use: leg, parent: cart}}
";

fn names<'a>(model: &'a Model, frames: impl IntoIterator<Item = &'a Id<Frame>>) -> Vec<&'a str> {
    frames.into_iter().map(|&id| model.frames[id].name.as_str()).collect()
}

#[test]
fn a_view_names_frames_and_whole_parts() {
    let model = read(&format!("{CART}view: {{follow: cart, trail: right.foot, from: [1, side], only: [left, cart]}}"));
    assert_eq!(names(&model, &model.view.follow), ["cart"]);
    assert_eq!(names(&model, &model.view.trail), ["right.foot"]);
    assert_eq!(names(&model, &model.view.only), ["cart", "left.world", "left.hip", "left.foot"]);
    assert_eq!(model.fingerprints(), read(CART).fingerprints());
}

#[test]
fn the_view_of_a_part_gives_way() {
    let view = read(CART).view;
    assert!(view.follow.is_none() && view.only.is_empty());
}

#[test]
fn a_mistake_in_a_view_is_shown_where_it_is() {
    for (view, place, words) in [
        ("follow: carr", "carr", "did you mean the frame `cart`?"),
        ("trail: [cart, left.fot]", "left.fot", "`left.foot`"),
        ("only: [rigth]", "rigth", "did you mean `right`?"),
        ("from: [0, 0, 0]", "0, 0, 0", "no direction"),
        ("from: [1, x, 0]", "x", "only on parameters"),
        ("folow: cart", "folow", "`follow`"),
    ] {
        let errors = errors(&format!("{CART}view: {{{view}}}"));
        assert!(errors.len() == 1 && underlined(&errors[0]) == place && says(&errors[0], words), "{errors:?}");
    }
}
