//! `dalembert check`

use std::sync::Arc;

use dalembert::Error;
use serde::Serialize;
use serde_json::json;

use super::model::ModelArgs;
use crate::Console;

#[derive(clap::Args)]
pub(super) struct Check {
    #[command(flatten)]
    model: ModelArgs,
}

impl Check {
    pub(super) fn execute(self, console: &Arc<Console>) -> Result<(), Error> {
        let (model, options) = self.model.load(console)?;
        let check = &model.check(&options)?;
        console.answer_with_warnings(json!(Document { status: "ok", check }), check);
        Ok(())
    }
}

#[derive(Serialize)]
struct Document<'a> {
    status: &'a str,
    #[serde(flatten)]
    check: &'a dalembert::Check,
}
