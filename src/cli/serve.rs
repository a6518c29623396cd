//! What `serve` takes and prints.

use clap::Args;

use super::build::watch;
use super::console::{Console, Outcome};
use crate::authoring::serve::{Published, Server, Snapshot};
use crate::authoring::watch::Event;
use crate::project::{BuildOptions, Project};

#[derive(Args)]
pub(super) struct Serve {
    /// The port on 127.0.0.1; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 3000)]
    pub port: u16,
    /// Write a lesson even if a claim is false, with its sentence marked
    #[arg(long)]
    pub draft: bool,
}

pub(super) fn serve(project: &Project, Serve { port, .. }: Serve, console: Console) -> Outcome {
    let server = Server::start(port, Snapshot::new(Published::default(), None))?;
    console.print(&format!("{}\n", server.url()))?;
    watch(project, &BuildOptions::default(), console, |event| {
        if let Event::Finished { course, report } = event {
            server.show(Snapshot::new(course.map(Published::new).unwrap_or_default(), Some(&report.diagnostics)));
        }
    })
}
