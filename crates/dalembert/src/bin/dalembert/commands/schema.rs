//! `dalembert schema`

use dalembert_report::{Console, Failure};

#[derive(clap::Args)]
pub(crate) struct Schema {}

impl Schema {
    pub(crate) fn execute(self, console: &Console) -> Result<(), Failure> {
        let schema = dalembert_model::schema();
        console.answer(&schema, || format!("{schema:#}"));
        Ok(())
    }
}
