//! `dalembert view`

use std::sync::Arc;

use dalembert::{Error, Message};
use serde_json::json;

use super::model::ModelArgs;
use crate::Console;
use crate::interrupt::wait_for_interrupt;

#[derive(clap::Args)]
pub(super) struct View {
    #[command(flatten)]
    model: ModelArgs,
    /// The port of 127.0.0.1 to listen on [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Print the address, and do not open a browser
    #[arg(long)]
    no_open: bool,
}

impl View {
    pub(super) fn execute(self, console: &Arc<Console>) -> Result<(), Error> {
        let (source, options) = self.model.read(console)?;
        let viewer = source.view(&options, self.port.unwrap_or(0))?;
        let url = viewer.url();
        console.answer(&json!({"status": "ok", "url": url}), format!("{url}\nPress Ctrl-C to stop."));
        if !self.no_open
            && let Err(error) = open::that_detached(&url)
        {
            let warning = Message::warning(format!("cannot open a browser: {error}"));
            console.warn(&[warning.with_remedy("open the address yourself")]);
        }
        wait_for_interrupt();
        Ok(())
    }
}
