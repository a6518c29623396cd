//! What `serve` takes and prints.

use clap::Args;

use super::build::watch;
use super::console::{Console, Outcome};
use crate::authoring::serve::Server;
use crate::project::{BuildOptions, Project};

#[derive(Args)]
pub(super) struct Serve {
    /// The port on 127.0.0.1; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 3000)]
    pub port: u16,
}

pub(super) fn serve(project: &Project, Serve { port }: Serve, console: Console) -> Outcome {
    let server = Server::start(port, project)?;
    console.print(&format!("{}\n", server.url()))?;
    watch(project, &BuildOptions::default(), console, |event| server.show(event))
}
