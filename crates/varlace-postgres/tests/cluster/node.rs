//! A node as a process of its own. It takes one line of JSON on each connection, and answers with one.

use std::io::{self, Write};
use std::net::TcpStream;
use std::process::{Child, Command};

use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use varlace::seal::Key;
use varlace::{Change, Engine, Environment};
use varlace_postgres::{Author, Error, Store};

use crate::support::pool;
use crate::support::server::{free_port, wait_until};

pub(crate) const SHOP: &str = "shop";

#[derive(Serialize, Deserialize)]
pub(crate) enum Ask {
    Commit {
        author: String,
        request: String,
        changes: Vec<Change>,
    },
    /// Releases every service.
    Release,
    Environment,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Answer {
    Landed { revision: i64, is_repeat: bool },
    Released { revision: i64 },
    Environment(i64, Environment),
    Refused(String),
    Transient,
    Failed(String),
}

pub(crate) struct Node {
    pub(crate) port: u16,
    command: Command,
    process: Option<Child>,
}

impl Node {
    pub(crate) fn start(url: &str, keys: &[&Key]) -> Self {
        let port = free_port();
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args(["node", &port.to_string(), url]);
        command.args(keys.iter().map(|key| key.expose().to_string()));
        let mut node = Self { port, command, process: None };
        node.restart();
        node
    }

    pub(crate) fn restart(&mut self) {
        self.process = Some(self.command.spawn().unwrap());
        wait_until("a node", || ask(self.port, &Ask::Release).is_ok());
    }

    /// With SIGKILL.
    pub(crate) fn kill(&mut self) {
        let Some(mut process) = self.process.take() else { return };
        process.kill().unwrap();
        process.wait().unwrap();
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        self.kill();
    }
}

pub(crate) fn send(port: u16, ask: &Ask) -> io::Result<TcpStream> {
    let mut stream = TcpStream::connect(("127.0.0.1", port))?;
    stream.write_all((serde_json::to_string(ask)? + "\n").as_bytes())?;
    Ok(stream)
}

pub(crate) fn ask(port: u16, ask: &Ask) -> io::Result<Answer> {
    Ok(serde_json::from_reader(io::BufReader::new(send(port, ask)?))?)
}

/// The arguments are a port, a database's URL, and keys.
#[tokio::main]
pub(crate) async fn serve(arguments: &[String]) {
    let keys: Vec<Key> = arguments[2..].iter().map(|key| key.parse().unwrap()).collect();
    let store = Store::open(pool(&arguments[1], 4), Engine::default(), keys).await.unwrap();
    let listener =
        tokio::net::TcpListener::bind(format!("127.0.0.1:{}", arguments[0])).await.unwrap();
    loop {
        let mut stream = BufReader::new(listener.accept().await.unwrap().0);
        let store = store.clone();
        tokio::spawn(async move {
            let mut line = String::new();
            stream.read_line(&mut line).await?;
            let answer = match answer(&store, serde_json::from_str(&line)?).await {
                Ok(answer) => answer,
                Err(Error::Refused(problems)) => Answer::Refused(problems.to_string()),
                Err(error) if error.is_transient() => Answer::Transient,
                Err(error) => Answer::Failed(error.to_string()),
            };
            stream.write_all(&serde_json::to_vec(&answer)?).await
        });
    }
}

async fn answer(store: &Store, ask: Ask) -> Result<Answer, Error> {
    Ok(match ask {
        Ask::Commit { author, request, changes } => {
            let request = Author::unrestricted(&author).request(&request);
            let committed = store.commit(SHOP, &changes, request).await?;
            Answer::Landed { revision: committed.revision, is_repeat: committed.is_repeat }
        }
        Ask::Release => {
            let state = store.read(SHOP).await?;
            for (service, _) in state.environment().services() {
                if let Err(problem) = store.engine().resolve(state.environment(), service) {
                    return Ok(Answer::Failed(problem.to_string()));
                }
            }
            Answer::Released { revision: state.revision() }
        }
        Ask::Environment => {
            let state = store.read(SHOP).await?;
            Answer::Environment(state.revision(), state.environment().clone())
        }
    })
}
