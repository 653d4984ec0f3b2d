//! Models at and past the limit of graph nodes.

use std::collections::BTreeMap;
use std::fmt::Write;

use dalembert_expr::Graph;
use dalembert_symbolic::{Derived, derive};
use dalembert_system::{Diagnostic, Kernel};

/// The coordinates, frames and bodies of a chain, as entries of their sections.
#[derive(Default)]
struct Chains([String; 3]);

impl Chains {
    /// Adds the frames `{name}1` and on, each moved by its own coordinate as `joint` says.
    fn with(mut self, name: char, links: usize, joint: fn(usize, &str) -> String) -> Self {
        let [coordinates, frames, bodies] = &mut self.0;
        write!(frames, "{name}0: {{}}, ").unwrap();
        for i in 1..=links {
            write!(coordinates, "q{name}{i}: 0, ").unwrap();
            write!(frames, "{name}{i}: {{parent: {name}{}, {}}}, ", i - 1, joint(i, &format!("q{name}{i}"))).unwrap();
            write!(bodies, "{name}{i}: {{mass: 1, inertia: 1}}, ").unwrap();
        }
        self
    }

    fn derive(self, rest: &str) -> Result<Derived, Vec<Diagnostic>> {
        let [coordinates, frames, bodies] = self.0;
        let text = format!("coordinates: {{{coordinates}}}\nframes: {{{frames}}}\nbodies: {{{bodies}}}\n{rest}");
        derive(&dalembert_model::parse(&text, "chain.yaml", ".".as_ref())?)
    }
}

fn hinge(index: usize, angle: &str) -> String {
    format!("translate: [0.1, 1, 0.2], rotate: {{{}: {angle}}}", ["x", "y", "z"][index % 3])
}

fn hinged(links: usize) -> Chains {
    Chains::default().with('f', links, hinge)
}

#[test]
fn ten_times_the_links_take_about_ten_times_the_nodes() {
    let nodes = |links| hinged(links).derive("gravity: [0, -9]").unwrap().graph.enter(Graph::node_count).unwrap();
    assert!(nodes(500) < 11 * nodes(50));
}

#[test]
fn a_mass_matrix_that_would_not_fit_is_refused_before_it_is_built() {
    let askew = |_, angle: &str| format!("translate: [0.1, 1, 0.2], rotate: [{{x: 0.3}}, {{y: 0.5}}, {angle}]");
    let errors = Chains::default().with('f', 1000, askew).derive("contacts: {floor: {gap: f1000.y}}").unwrap_err();
    assert!(errors[0].message.starts_with("the mass matrix would need about"), "{}", errors[0]);
}

#[test]
fn a_mass_matrix_is_not_judged_by_its_dearest_part() {
    let chains = hinged(200).with('s', 800, |_, shift| format!("translate: [{shift}, 0]"));
    let derived = chains.derive("contacts: {floor: {gap: f200.y}}").unwrap();
    assert!(derived.description.mass_entries.len() > 800 * 801 / 2);
}

#[test]
fn a_matrix_of_few_nodes_is_refused_for_its_entries() {
    let slides = Chains::default().with('s', 3000, |_, shift| format!("translate: [{shift}, 0]"));
    let errors = slides.derive("contacts: {wall: {gap: s3000.x}}").unwrap_err();
    assert!(errors[0].message.contains("more than 4000000 entries"), "{}", errors[0]);
}

#[test]
fn the_entry_at_which_the_graph_fills_up_is_named() {
    let outputs: String = (0..999).map(|i| format!("\n  o{i}: distance(f{i}, f1000)")).collect();
    let errors = hinged(1000).derive(&format!("outputs:{outputs}")).unwrap_err();
    assert!(errors[0].message.contains("graph nodes"), "{}", errors[0]);
    assert!(errors[0].place.as_ref().unwrap().text.contains("distance"), "{}", errors[0]);
}

/// A model with these entries in its sections for each body i, in which `#` is i and `%` is i + 1.
fn repeated(count: usize, sections: &[(&str, &str)]) -> Derived {
    let mut text = "gravity: [0, -9]\n".to_owned();
    for (section, entries) in sections {
        writeln!(text, "{section}:").unwrap();
        for i in 0..count - usize::from(entries.contains('%')) {
            let numbered = entries.replace('#', &i.to_string()).replace('%', &(i + 1).to_string());
            numbered.split("; ").for_each(|entry| writeln!(text, "  {entry}").unwrap());
        }
    }
    derive(&dalembert_model::parse(&text, "many.yaml", ".".as_ref()).unwrap()).unwrap()
}

#[test]
fn a_thousand_bodies_have_kernels_of_linear_size() {
    let floor = ("contacts", "c#: {points: [p#], planes: [world], friction: 0.3}");
    let masses = [
        ("coordinates", "x#: #; y#: 0; z#: 0"),
        ("frames", "p#: {translate: [x#, y#, z#]}"),
        ("bodies", "p#: {mass: 1}"),
        floor,
    ];
    let four_bars = [
        ("coordinates", "a#: 0; b#: 0"),
        (
            "frames",
            "crank#: {translate: [#, 0], rotate: a#}; bar#: {parent: crank#, translate: [0, 1], rotate: b#}; \
             end#: {parent: bar#, translate: [1, 0]}",
        ),
        ("bodies", "crank#: {mass: 1, center: [0, 0.5]}; bar#: {mass: 1, center: [0.5, 0]}"),
        ("constraints", "pin#: {coincide: [end#, bar%]}"),
    ];
    let chain = [
        ("coordinates", "x#: #; y#: 0; a#: 0"),
        ("frames", "link#: {translate: [x#, y#], rotate: a#}; p#: {parent: link#, translate: [1, 0]}"),
        ("bodies", "link#: {mass: 1, center: [0.5, 0], inertia: 0.1}"),
        ("constraints", "pin#: {coincide: [p#, link%]}"),
        floor,
    ];
    for sections in [&masses[..], &four_bars, &chain] {
        let [small, large] = [100, 1000].map(|count| {
            let mut steps = BTreeMap::new();
            for (kernel, program) in repeated(count, sections).programs {
                let kind = if let Kernel::Rows(_) = kernel { Kernel::Rows(0) } else { kernel };
                *steps.entry(kind).or_insert(0) += program.steps().len() + program.outputs().len();
            }
            steps
        });
        assert!(large.iter().all(|(kernel, &steps)| steps <= 11 * small[kernel]), "{small:?} {large:?}");
    }
}
