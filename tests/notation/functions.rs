//! The names that every check may use.

use std::cell::Cell;

use super::{Outcome, Scope, Value};

thread_local! {
    /// The largest error that `near` has accepted, on its own scale, since this was last taken.
    pub(crate) static LARGEST_ERROR: Cell<Option<f64>> = const { Cell::new(None) };
}

pub(super) fn built_in(name: &str) -> Option<Value> {
    Some(match name {
        "pi" => Value::Number(std::f64::consts::PI),
        "e" => Value::Number(std::f64::consts::E),
        "True" | "False" => (name == "True").into(),
        "None" => Value::None,
        _ if OTHERS.contains(&name) || of_one_number(name).is_some() => {
            let name = name.to_owned();
            Value::function(move |arguments, scope| call(&name, arguments, scope))
        }
        _ => return None,
    })
}

const OTHERS: [&str; 14] =
    ["near", "all", "any", "len", "map", "zip", "range", "sorted", "sum", "min", "max", "hypot", "atan2", "isfinite"];

fn of_one_number(name: &str) -> Option<fn(f64) -> f64> {
    Some(match name {
        "abs" => f64::abs,
        "sqrt" => f64::sqrt,
        "exp" => f64::exp,
        "log" => f64::ln,
        "sin" => f64::sin,
        "cos" => f64::cos,
        "tan" => f64::tan,
        "asin" => f64::asin,
        "acos" => f64::acos,
        "atan" => f64::atan,
        "sinh" => f64::sinh,
        "cosh" => f64::cosh,
        "tanh" => f64::tanh,
        "asinh" => f64::asinh,
        "acosh" => f64::acosh,
        "atanh" => f64::atanh,
        "floor" => f64::floor,
        "ceil" => f64::ceil,
        "round" => f64::round_ties_even,
        "radians" => f64::to_radians,
        "degrees" => f64::to_degrees,
        _ => return None,
    })
}

fn call(name: &str, arguments: &[Value], scope: &Scope) -> Outcome<Value> {
    match (name, arguments) {
        ("near", [a, b]) => near(a, b, 1e-6),
        ("near", [a, b, tolerance]) => near(a, b, tolerance.number()?),
        ("all", [list]) => Ok(list.items()?.iter().all(Value::is_true).into()),
        ("any", [list]) => Ok(list.items()?.iter().any(Value::is_true).into()),
        ("len", [list]) => Ok(Value::Number(list.items()?.len() as f64)),
        ("map", [function, list]) => list.items()?.chunks(1).map(|item| function.call(item, scope)).collect(),
        ("zip", [a, b]) => {
            Ok(a.items()?.iter().zip(&*b.items()?).map(|(a, b)| Value::from_iter([a.clone(), b.clone()])).collect())
        }
        ("sum" | "min" | "max" | "sorted", [list]) => of_numbers(name, &list.items()?),
        _ => of_numbers(name, arguments),
    }
}

fn of_numbers(name: &str, arguments: &[Value]) -> Outcome<Value> {
    let mut numbers = arguments.iter().map(Value::number).collect::<Outcome<Vec<f64>>>()?;
    let range = |from: f64, to: f64| (from as i64..to as i64).map(|count| Value::Number(count as f64)).collect();
    Ok(Value::Number(match (name, &numbers[..], of_one_number(name)) {
        ("isfinite", [x], _) => x.is_finite().into(),
        _ if numbers.iter().any(|number| number.is_nan()) => return Err(format!("`{name}` of what is not a number")),
        (_, &[x], Some(function)) => function(x),
        ("atan2", &[y, x], _) => y.atan2(x),
        ("hypot", ..) => numbers.into_iter().fold(0.0, f64::hypot),
        ("sum", ..) => numbers.into_iter().sum(),
        ("min", [_, ..], _) => numbers.into_iter().fold(f64::INFINITY, f64::min),
        ("max", [_, ..], _) => numbers.into_iter().fold(f64::NEG_INFINITY, f64::max),
        ("range", &[to], _) => return Ok(range(0.0, to)),
        ("range", &[from, to], _) => return Ok(range(from, to)),
        ("sorted", ..) => {
            numbers.sort_by(f64::total_cmp);
            return Ok(numbers.into_iter().map(Value::Number).collect());
        }
        _ => return Err(format!("`{name}` cannot take {numbers:?}")),
    }))
}

/// Fails rather than giving false, so that the report has the numbers.
fn near(a: &Value, b: &Value, tolerance: f64) -> Outcome<Value> {
    fn holds(a: &Value, b: &Value, tolerance: f64) -> bool {
        match (a, b) {
            (Value::Number(a), Value::Number(b)) => {
                let error = (a - b).abs() / b.abs().max(1.0);
                LARGEST_ERROR.set(
                    Some(error.max(LARGEST_ERROR.get().unwrap_or(0.0)))
                        .filter(|_| error <= tolerance)
                        .or(LARGEST_ERROR.get()),
                );
                b.is_finite() && error <= tolerance
            }
            (Value::List(a), Value::List(b)) => {
                a.len() == b.len() && a.iter().zip(&**b).all(|(a, b)| holds(a, b, tolerance))
            }
            _ => false,
        }
    }
    if holds(a, b, tolerance) { Ok(true.into()) } else { Err(format!("got {a:?}, expected {b:?}")) }
}
