//! `modelDescription.xml`, in either version.

use std::collections::BTreeMap;
use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, Event};

use crate::platform::TOOL;
use crate::{Causality, Fmi, Interface, Source, Unit, Variability, Variable};

const BASE_UNITS: [&str; 8] = ["kg", "m", "s", "A", "K", "mol", "cd", "rad"];

struct Element {
    name: &'static str,
    attributes: Vec<(&'static str, String)>,
    children: Vec<Element>,
}

impl Element {
    fn new(name: &'static str) -> Self {
        Self { name, attributes: Vec::new(), children: Vec::new() }
    }

    fn with(self, key: &'static str, value: impl ToString) -> Self {
        self.maybe(key, Some(value))
    }

    fn maybe(mut self, key: &'static str, value: Option<impl ToString>) -> Self {
        // XML has no way to hold these characters.
        let is_illegal = |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
        self.attributes.extend(value.map(|value| (key, value.to_string().replace(is_illegal, " "))));
        self
    }

    fn holding(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    /// The standard allows few lists to be empty.
    fn unless_empty(self) -> Option<Self> {
        (!self.children.is_empty()).then_some(self)
    }

    fn write(&self, writer: &mut Writer<Vec<u8>>) -> io::Result<()> {
        let attributes = self.attributes.iter().map(|(key, value)| (*key, value.as_str()));
        let element = writer.create_element(self.name).with_attributes(attributes);
        if self.children.is_empty() {
            return element.write_empty().map(drop);
        }
        element.write_inner_content(|writer| self.children.iter().try_for_each(|child| child.write(writer))).map(drop)
    }
}

pub(crate) fn model_description(interface: &Interface, fmi: Fmi) -> io::Result<Vec<u8>> {
    let (is_two, experiment) = (fmi == Fmi::Two, interface.experiment);
    let units = BTreeMap::from_iter(interface.variables.iter().flat_map(|it| &it.unit).map(|unit| (&unit.name, unit)));
    let categories = ["logStatusWarning", "logStatusDiscard", "logStatusError"];
    let root = Element::new("fmiModelDescription")
        .with("fmiVersion", fmi.number())
        .with("modelName", &interface.name)
        .with(if is_two { "guid" } else { "instantiationToken" }, &interface.token)
        .maybe("description", Some(&interface.description).filter(|text| !text.is_empty()))
        .with("generationTool", TOOL)
        .with("variableNamingConvention", "flat")
        .maybe("numberOfEventIndicators", interface.indicators)
        .holding(kinds(interface, fmi))
        .holding(Element::new("UnitDefinitions").holding(units.into_values().map(unit)).unless_empty())
        .holding([
            Element::new("LogCategories").holding(categories.map(|name| Element::new("Category").with("name", name))),
            Element::new("DefaultExperiment")
                .with("startTime", 0)
                .with("stopTime", number(experiment.duration))
                .with("tolerance", number(experiment.tolerance))
                .with("stepSize", number(experiment.step)),
            Element::new("ModelVariables")
                .holding((0..interface.variables.len()).map(|it| variable(interface, it, fmi))),
            structure(interface, fmi),
        ]);
    let mut writer = Writer::new_with_indent(Vec::new(), ' ', 2);
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    root.write(&mut writer)?;
    Ok(writer.into_inner())
}

/// It reads back exactly.
fn number(value: f64) -> String {
    format!("{value:?}")
}

fn kinds(interface: &Interface, fmi: Fmi) -> Vec<Element> {
    let kind = |name: &'static str| {
        let kind = Element::new(name).with("modelIdentifier", interface.identifier());
        let abilities = match fmi {
            Fmi::Two => ["canGetAndSetFMUstate", "canSerializeFMUstate", "canNotUseMemoryManagementFunctions"],
            Fmi::Three => ["canGetAndSetFMUState", "canSerializeFMUState", "mightReturnEarlyFromDoStep"],
        };
        abilities.into_iter().fold(kind, |kind, ability| kind.with(ability, true))
    };
    let co_simulation = kind("CoSimulation").with("canHandleVariableCommunicationStepSize", true);
    interface.indicators.map(|_| kind("ModelExchange")).into_iter().chain([co_simulation]).collect()
}

fn unit(unit: &Unit) -> Element {
    let powers = BASE_UNITS.into_iter().zip(unit.powers).filter(|&(_, power)| power != 0);
    let base = powers.fold(Element::new("BaseUnit"), |base, (name, power)| base.with(name, power));
    Element::new("Unit")
        .with("name", &unit.name)
        .holding([base.maybe("factor", (unit.factor != 1.0).then(|| number(unit.factor)))])
}

fn variable(interface: &Interface, reference: usize, fmi: Fmi) -> Element {
    let variable = &interface.variables[reference];
    let causality = match variable.causality {
        // FMI 2.0 does not need the time to be listed, and the reader in OpenModelica takes it for an error.
        Causality::Independent if fmi == Fmi::Two => "local",
        Causality::Independent => "independent",
        Causality::Parameter => "parameter",
        Causality::CalculatedParameter => "calculatedParameter",
        Causality::Input => "input",
        Causality::Output => "output",
        Causality::Local => "local",
    };
    let variability = match variable.variability {
        Variability::Constant => "constant",
        Variability::Fixed => "fixed",
        Variability::Tunable => "tunable",
        Variability::Continuous => "continuous",
    };
    let has_initial = !matches!(variable.causality, Causality::Independent | Causality::Input);
    let outer = Element::new(if fmi == Fmi::Two { "ScalarVariable" } else { "Float64" })
        .with("name", &variable.name)
        .with("valueReference", reference)
        .with("description", &variable.description)
        .with("causality", causality)
        .with("variability", variability)
        .maybe("initial", has_initial.then_some(if variable.start.is_some() { "exact" } else { "calculated" }));
    let (derivative_of, may_jump) = match variable.source {
        Source::Derivative(index) => (interface.find(Source::Integrated(index)), false),
        source => (None, matches!(source, Source::Integrated(_)) && interface.indicators.is_some()),
    };
    let real = |element: Element| {
        element
            .maybe("unit", variable.unit.as_ref().map(|unit| &unit.name))
            .maybe("start", variable.start.map(number))
            .maybe("derivative", derivative_of.map(|reference| reference + 1))
            .maybe("reinit", may_jump.then_some(true))
    };
    if fmi == Fmi::Two { outer.holding([real(Element::new("Real"))]) } else { real(outer) }
}

/// A list that is left out of an unknown says that it may depend on everything.
fn structure(interface: &Interface, fmi: Fmi) -> Element {
    // FMI 2.0 counts variables from 1, and 3.0 names them by their value references.
    let (first, key) = if fmi == Fmi::Two { (1, "index") } else { (0, "valueReference") };
    let unknowns = |[list, item]: [&'static str; 2], is_listed: &dyn Fn(&Variable) -> bool| {
        let listed = interface.variables.iter().enumerate().filter(|(_, variable)| is_listed(variable));
        let items = listed.map(|(reference, variable)| {
            let dependencies = Vec::from_iter(variable.dependencies.iter().map(|other| (other + first).to_string()));
            let unknown = Element::new(if fmi == Fmi::Two { "Unknown" } else { item }).with(key, reference + first);
            unknown.maybe("dependencies", (item == "Output").then(|| dependencies.join(" ")))
        });
        match fmi {
            Fmi::Two => Vec::from_iter(Element::new(list).holding(items).unless_empty()),
            Fmi::Three => items.collect(),
        }
    };
    let is_integrated = |it: &Variable| matches!(it.source, Source::Integrated(_) | Source::Derivative(_));
    let is_initial_unknown = |it: &Variable| {
        let is_shown = matches!(it.causality, Causality::Output | Causality::CalculatedParameter);
        it.start.is_none() && (is_shown || is_integrated(it) && interface.indicators.is_some())
    };
    Element::new("ModelStructure")
        .holding(unknowns(["Outputs", "Output"], &|it| it.causality == Causality::Output))
        .holding(unknowns(["Derivatives", "ContinuousStateDerivative"], &|it| {
            matches!(it.source, Source::Derivative(_))
        }))
        .holding(unknowns(["InitialUnknowns", "InitialUnknown"], &is_initial_unknown))
}
