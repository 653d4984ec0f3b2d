//! `dalembert schema`

use dalembert::Error;
use serde_json::Value;

use crate::Console;

#[derive(clap::Args)]
pub(super) struct Schema {}

impl Schema {
    pub(super) fn execute(self, console: &Console) -> Result<(), Error> {
        let schema = dalembert::schema();
        console.answer(&serde_json::from_str::<Value>(&schema).expect("the schema is JSON"), &schema);
        Ok(())
    }
}
