//! The benchmarks of `cargo xtask bench`. To add one, write a module with a `run` and list it in [`BENCHMARKS`].

mod andrews;
mod balls;
mod c_code;
mod cables;
mod chains;
mod crowds;
mod dynamics;
mod gradients;
mod growth;
mod heyoka;
mod jack;
mod page;
mod peers;
mod piles;
mod python;
mod report;
mod scaling;
mod settling;
mod startup;
mod stiff;
mod stiff_models;
mod sweep;
mod throwing;
mod throws;
mod ticks;
mod timing;
mod whole;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use clap::Parser;
use clap::builder::PossibleValuesParser;

use report::Report;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
type Benchmark = fn(&Options) -> Result<Report>;

const BENCHMARKS: &[(&str, Benchmark)] = &[
    ("jack", jack::run),
    ("dynamics", dynamics::run),
    ("whole", whole::run),
    ("heyoka", heyoka::run),
    ("c", c_code::run),
    ("scaling", scaling::run),
    ("stiff", stiff::run),
    ("cables", cables::run),
    ("sweep", sweep::run),
    ("throws", throws::run),
    ("balls", balls::run),
    ("growth", growth::run),
    ("settling", settling::run),
    ("piles", piles::run),
    ("andrews", andrews::run),
    ("ticks", ticks::run),
    ("gradients", gradients::run),
    ("python", python::run),
    ("page", page::run),
];

#[derive(Parser)]
#[command(bin_name = "cargo xtask bench", about = "Runs the benchmarks, beside the peers")]
struct Options {
    /// The benchmarks to run [default: all]
    #[arg(value_parser = PossibleValuesParser::new(BENCHMARKS.iter().map(|benchmark| benchmark.0)))]
    names: Vec<String>,
    /// Print one JSON document, and the tables on standard error
    #[arg(long)]
    json: bool,
    /// The folder of the peers' scripts
    #[arg(long, env = "DALEMBERT_PEERS", value_name = "FOLDER", default_value_os_t = root().join("bench/peers"))]
    peers: PathBuf,
    /// Time dalembert alone
    #[arg(long)]
    no_peers: bool,
    /// A Python that has the peers, and for `python` this package [default: one that is set up in the build folder]
    #[arg(long, env = "DALEMBERT_PYTHON")]
    python: Option<PathBuf>,
    /// Only these peers of `dynamics` [default: all, but SymPy only up to five links]
    #[arg(long, value_delimiter = ',', value_name = "NAME,…")]
    peer: Vec<String>,
    /// Only these cases of `dynamics`, `whole`, `c`, `growth`, `settling` or `piles`
    #[arg(long, value_delimiter = ',', value_name = "NAME,…")]
    case: Vec<String>,
    /// Where compiled code is kept between runs
    #[arg(long, value_name = "FOLDER", default_value_os_t = root().join("target/bench"))]
    build_dir: PathBuf,
    /// Measure one model's start in this fresh process
    #[arg(long, hide = true)]
    startup: Option<PathBuf>,
}

impl Options {
    /// Those of the cases that `--case` leaves, each of which answers to its own name and to that of its kind.
    fn chosen<T>(&self, cases: Vec<T>, names: impl Fn(&T) -> [&str; 2]) -> Result<Vec<T>> {
        let answers = |case: &T, asked: &String| names(case).contains(&asked.as_str());
        if let Some(unknown) = self.case.iter().find(|asked| !cases.iter().any(|case| answers(case, asked))) {
            let known: Vec<&str> = cases.iter().map(|case| names(case)[0]).collect();
            return Err(format!("unknown case `{unknown}`: the cases are {}", known.join(", ")).into());
        }
        let is_chosen = |case: &T| self.case.is_empty() || self.case.iter().any(|asked| answers(case, asked));
        Ok(cases.into_iter().filter(is_chosen).collect())
    }

    /// The Python in which the peers are installed.
    fn python(&self) -> Result<Command> {
        let own = || peers::environment(&root().join("bench/peers"), &self.build_dir.join("python"));
        let mut command = Command::new(self.python.clone().map_or_else(own, Ok)?);
        command.env("PYTHONDONTWRITEBYTECODE", "1");
        Ok(command)
    }

    /// The command that runs one of the peers' scripts, if they are wanted.
    fn peer_script(&self, script: &str) -> Result<Option<Command>> {
        let path = self.peers.join(script);
        if self.no_peers {
            return Ok(None);
        } else if !path.is_file() {
            return Err(format!("there is no {}: check --peers", path.display()).into());
        }
        let mut command = self.python()?;
        command.arg(path);
        Ok(Some(command))
    }
}

/// The top folder of the checkout.
fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("this crate lies in the checkout")
}

/// The JSON that a command prints. The error holds what it wrote to standard error.
fn json_from<T: serde::de::DeserializeOwned>(command: &mut Command) -> Result<T> {
    let program = command.get_program().display().to_string();
    let output = command.output().map_err(|error| format!("cannot run {program}: {error}"))?;
    let failed = |_| format!("{program} failed:\n{}", String::from_utf8_lossy(&output.stderr)).into();
    serde_json::from_slice(&output.stdout).map_err(failed)
}

fn run(options: &Options) -> Result<()> {
    if let Some(model) = &options.startup {
        return startup::print(model);
    }
    std::fs::create_dir_all(&options.build_dir)?;
    let mut results = Vec::new();
    for (name, benchmark) in BENCHMARKS {
        if options.names.is_empty() || options.names.iter().any(|asked| asked == name) {
            let report = benchmark(options).map_err(|error| format!("{name}: {error}"))?;
            let text = format!("## {name}\n\n{}", report.text);
            if options.json {
                eprintln!("{text}")
            } else {
                println!("{text}")
            }
            results.extend(report.results.into_iter().map(|mut result| {
                result["benchmark"] = (*name).into();
                result
            }));
        }
    }
    if options.json {
        println!("{:#}", serde_json::json!({"results": results}));
    }
    Ok(())
}

fn main() -> ExitCode {
    let Err(error) = run(&Options::parse()) else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}
