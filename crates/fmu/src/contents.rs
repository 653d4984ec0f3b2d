//! What a unit holds: a model, and the variables that stand for it.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, thread};

use dalembert_export::{INTERFACE, Interface, MODEL, Variable};
use dalembert_library::{Model, Options};
use dalembert_runtime::Simulation;

use crate::failure::{Failure, Outcome};

/// That of a program's main thread. An importer's threads may have far less, and an overflow would end its process.
const STACK: usize = 8 << 20;

pub(crate) struct Contents {
    model: Model,
    pub interface: Interface,
}

impl Contents {
    /// `token` is what the importer has read from `modelDescription.xml`.
    pub(crate) fn read(resources: &Path, token: &str) -> Outcome<Self> {
        let read = |name: &str| {
            let path = resources.join(name);
            let remedy = "the importer must unpack the whole unit, and name its folder `resources`";
            fs::read(&path)
                .map_err(|error| Failure::error(format!("cannot read `{}`: {error}; {remedy}", path.display())))
        };
        let interface: Interface = serde_json::from_slice(&read(INTERFACE)?)
            .map_err(|error| Failure::error(format!("`{INTERFACE}` is damaged: {error}; export the unit again")))?;
        if interface.token != token {
            let own = &interface.token;
            return Err(Failure::error(format!(
                "this unit is {own}, and the importer expects {token}; import it again"
            )));
        }
        let packed = read(MODEL)?;
        Ok(Self { model: with_room(|| Model::unpack(&packed))?, interface })
    }

    pub(crate) fn variable(&self, reference: u32) -> Outcome<&Variable> {
        let found = self.interface.variables.get(reference as usize);
        found.ok_or_else(|| Failure::error(format!("no real variable has the value reference {reference}")))
    }

    /// With these values, by their references, and these other options.
    pub(crate) fn start(&self, values: &BTreeMap<u32, f64>, options: Options) -> Outcome<Simulation> {
        let set =
            |options: Options, (&reference, &value)| self.variable(reference).map(|it| options.set(&it.name, value));
        let values = values.iter().try_fold(Options::new(), set)?;
        with_room(|| Ok(self.model.with(&values)?.start(&options)?.into_runtime()))
    }
}

/// Does work that may derive the model.
fn with_room<T: Send>(work: impl FnOnce() -> Result<T, dalembert_library::Error> + Send) -> Outcome<T> {
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(STACK).spawn_scoped(scope, work);
        let ended = thread.map_err(|error| Failure::error(format!("cannot start a thread: {error}")))?.join();
        Ok(ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic))?)
    })
}
