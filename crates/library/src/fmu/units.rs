//! Units of measurement, as FMI defines them.

use dalembert_export::Unit;
use dalembert_model::{Coordinate, Expr, Load, Model, Op, Parameter, si_unit};
use dalembert_runtime::system::Description;

/// One as the model or a column writes it; none if that is empty.
pub(super) fn parse(text: &str) -> Option<Unit> {
    let (factor, dimension, angles) = si_unit(text)?;
    let [kg, m, s, a, k, mol, cd] = dimension.powers();
    let name =
        text.replace(['·', '⋅', '*'], ".").replace('^', "").replace('²', "2").replace('³', "3").replace('°', "deg");
    Some(Unit { name, factor, powers: [kg, m, s, a, k, mol, cd, angles] })
}

/// That of a time derivative.
pub(super) fn rate(unit: &Unit) -> Unit {
    let name = match unit.name.strip_suffix("/s") {
        _ if unit.name == "J" => "W".into(),
        Some(base) => format!("{base}/s2"),
        None => format!("{}/s", unit.name),
    };
    let mut powers = unit.powers;
    powers[2] -= 1;
    Unit { name, powers, factor: unit.factor }
}

/// For each parameter: that of the coordinate that it starts or pushes, or else what the model knows of its dimension.
pub(super) fn of_parameters(read: &Model, description: &Description) -> Vec<Option<Unit>> {
    let mut units = Vec::from_iter(read.parameters.entries().iter().map(|parameter| as_written(read, parameter)));
    let of_column = |name: &str| description.column(name).map_or("", |column| &description.columns[column].unit);
    let mut learn = |expr: &Expr, unit: &str| {
        if let ([node], Some(unit)) = (&expr.nodes[..], parse(unit))
            && let Op::Parameter(id) = node.op
        {
            units[id.index()] = Some(unit);
        }
    };
    for entry in read.coordinates.entries() {
        if let Coordinate::Scalar { initial, rate, .. } = &entry.item {
            learn(initial, of_column(&entry.name));
            rate.iter().for_each(|rate| learn(rate, of_column(&format!("der({})", entry.name))));
        }
    }
    for load in read.loads.entries() {
        if let Load::Coordinate { coordinate, force } = &load.item {
            let efforts = [("m", "N"), ("rad", "N*m")].into_iter();
            efforts
                .filter(|it| it.0 == of_column(&read.coordinates[*coordinate].name))
                .for_each(|it| learn(force, it.1));
        }
    }
    units
}

/// In SI. An angle has no dimension, so that part comes from the unit after its number.
fn as_written(read: &Model, parameter: &Parameter) -> Option<Unit> {
    let after_number =
        read.text(parameter.value.span).trim_start_matches(|it| matches!(it, '0'..='9' | '.' | 'e' | '+' | '-'));
    let is_plain = parameter.value.nodes.iter().all(|node| !matches!(node.op, Op::Parameter(_) | Op::Definition(_)));
    let written = si_unit(after_number.trim()).filter(|_| is_plain).map(|(_, dimension, angles)| (dimension, angles));
    let (dimension, angles) = written.or(parameter.dimension.map(|dimension| (dimension, 0)))?;
    let plain = dimension.si_unit();
    parse(&match angles {
        1 if plain.is_empty() || plain.starts_with('1') => format!("rad{}", plain.trim_start_matches('1')),
        1 => format!("{plain}*rad"),
        -1 => format!("{plain}/rad"),
        _ => plain,
    })
}
