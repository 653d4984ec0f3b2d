//! What a model that was derived here keeps of its source, so that it can be derived again.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use dalembert_jit::Jit;
use dalembert_runtime::system::{Diagnostic, Kernel, System};

use super::accelerating::{Accelerating, Variants};
use super::{Expressions, Source};
use crate::options::Assignment;
use crate::{Error, Model, Options, Seconds};

/// The mass matrix of a tree grows as the square of its size, and its motion does not need one.
const MOST_COORDINATES_WITH_EAGER_MASS: usize = 100;

type Read = dalembert_model::Model;

#[derive(Clone)]
pub(crate) struct Origin {
    pub(crate) source: Arc<Source>,
    pub(crate) read: Arc<Read>,
    /// The same with the tables of its file, if the values have moved their points.
    as_written: Option<Arc<Read>>,
    /// The values that lie under those of any options.
    pub(crate) values: Arc<[Assignment]>,
    with_mass: Arc<OnceLock<Result<Arc<System>, Vec<Diagnostic>>>>,
    variants: Arc<Variants>,
    with_free_tables: Arc<OnceLock<Result<Model, Error>>>,
}

impl Origin {
    /// Reading began at `started`.
    pub(super) fn derive(
        source: Source,
        read: Read,
        as_written: Option<Read>,
        values: Vec<Assignment>,
        started: Instant,
    ) -> Result<Model, Error> {
        let mass_matrix = source.eager_mass && read.coordinates.len() <= MOST_COORDINATES_WITH_EAGER_MASS;
        let system = system(&read, mass_matrix).map_err(Error::inputs)?;
        let derive = started.elapsed().as_secs_f64();
        compile_now(&system);
        let seconds = Seconds { derive, compile: started.elapsed().as_secs_f64() - derive, ..Seconds::default() };
        let own = source.is_file.then(|| PathBuf::from(&source.bundle.file));
        let files = read.data_files.iter().cloned().chain(own).collect();
        let (source, read, as_written) = (Arc::new(source), Arc::new(read), as_written.map(Arc::new));
        let origin = Self {
            source,
            read,
            as_written,
            values: values.into(),
            with_mass: Arc::default(),
            variants: Arc::default(),
            with_free_tables: Arc::default(),
        };
        Ok(Model { system, files, seconds, origin: Some(origin) })
    }

    /// See [`Model::with`]. `model` is the one that this is the origin of.
    pub(crate) fn with(&self, model: &Model, options: &Options) -> Result<Model, Error> {
        let has_ranges = self.read.parameters.entries().iter().any(|parameter| parameter.built_in.is_some());
        let values = match Expressions::new(&self.read, &self.values, options) {
            Ok((expressions, unread)) if expressions.keep_the_shape() => expressions.fixed(unread)?.into(),
            // Another range may bring the name that is unknown.
            Err(error) if !has_ranges || self.source.is_variant => return Err(error),
            _ => return Source::clone(&self.source).derive_over(&self.values, options),
        };
        Model { origin: Some(Self { values, ..self.clone() }), ..model.clone() }.checked()
    }

    /// All that the model is made of, without the paths of its files.
    #[cfg(feature = "report")]
    pub(crate) fn content(&self) -> Vec<u8> {
        let Source { bundle, without, .. } = &*self.source;
        let mut content = format!("{:?}", (&bundle.text, without)).into_bytes();
        bundle.files.values().for_each(|file| content.extend_from_slice(file));
        content
    }

    /// Whether its values set nothing but ranges.
    pub(crate) fn is_as_written(&self) -> bool {
        let is_range =
            |name| self.read.parameters.find(name).is_some_and(|id| self.read.parameters[id].built_in.is_some());
        self.values.iter().all(|value| matches!(value, Assignment::Number(name, _) if is_range(name)))
    }

    /// See [`Model::without`].
    pub(crate) fn without(&self, names: &[&str]) -> Result<Model, Error> {
        let started = Instant::now();
        let without = |read: &Read| {
            let mut read = read.clone();
            read.leave_out(names).map(|()| read).map_err(Error::input)
        };
        let (read, as_written) = (without(&self.read)?, self.as_written.as_deref().map(without).transpose()?);
        Self::derive(Source::clone(&self.source).without(names), read, as_written, self.values.to_vec(), started)
    }

    /// With nothing set but the ranges, for output that gives each value as the file has it.
    pub(crate) fn as_written(&self, model: &Model) -> Result<Model, Error> {
        match &self.as_written {
            Some(read) => {
                Self::derive(Source::clone(&self.source), Read::clone(read), None, Vec::new(), Instant::now())
            }
            None => Ok(Model { origin: Some(Self { values: Arc::default(), ..self.clone() }), ..model.clone() }),
        }
    }

    /// See [`Model::varying`]. None if no name moves a table; otherwise it is derived at the first call.
    pub(crate) fn varying(&self, names: &[&str]) -> Result<Option<Model>, Error> {
        let parameters = Vec::from_iter(names.iter().filter_map(|name| self.read.parameters.find(name.trim())));
        let has_formulas = self.read.tables.entries().iter().any(|table| !table.formulas.is_empty());
        if !has_formulas || !self.read.moves_a_table(&parameters) {
            return Ok(None);
        }
        let derive = || {
            let (started, mut read) = (Instant::now(), Read::clone(&self.read));
            read.free_tables();
            Self::derive(Source { is_variant: true, ..Source::clone(&self.source) }, read, None, Vec::new(), started)
        };
        let model = self.with_free_tables.get_or_init(derive).clone()?;
        Ok(Some(Model { origin: model.origin.map(|it| Self { values: self.values.clone(), ..it }), ..model }))
    }

    /// See [`Variants::accelerating`].
    pub(crate) fn accelerating(&self, input: &str, set: &[&str]) -> Result<Option<Accelerating>, Error> {
        self.variants.accelerating(&self.read, input, set).map_err(Error::inputs)
    }

    /// It is derived at the first call.
    pub(crate) fn system_with_mass(&self) -> Result<Arc<System>, Error> {
        self.with_mass.get_or_init(|| system(&self.read, true)).clone().map_err(Error::inputs)
    }
}

pub(super) fn system(read: &Read, mass_matrix: bool) -> Result<Arc<System>, Vec<Diagnostic>> {
    let derived = dalembert_symbolic::derive_with(read, dalembert_symbolic::Options { mass_matrix })?;
    Ok(Arc::new(System::new(derived.description, Box::new(Jit::new(derived.programs)))))
}

/// Kernels are compiled at their first call. Calling those that every run needs keeps that out of its own time.
fn compile_now(system: &System) {
    let description = &system.description;
    let constants = vec![0.0; description.outputs(Kernel::Constants)];
    let call = |kernel: Kernel, inputs: usize| {
        system.evaluate(kernel, &vec![0.0; inputs], &constants, &mut vec![0.0; description.outputs(kernel)]);
    };
    call(Kernel::Constants, 2 * description.parameters.len());
    for kernel in [Kernel::Derivative, Kernel::Guards, Kernel::Energy, Kernel::Outputs] {
        call(kernel, description.layout.inputs());
    }
}
