//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{ArgAction, Args, Parser, Subcommand, ValueEnum};
use varlace_local::{Address, DEFAULT_ENVIRONMENT};

use crate::failure::{Failure, Outcome};

/// Variables, references and secrets for the services of a project.
#[derive(Parser)]
#[command(name = "varlace", version)]
pub(crate) struct Arguments {
    #[command(flatten)]
    pub(crate) global: Global,
    #[command(subcommand)]
    pub(crate) command: Command,
}

#[derive(Args)]
#[command(next_help_heading = "Global options")]
pub(crate) struct Global {
    /// Look for varlace.toml from this folder
    #[arg(
        short = 'C',
        value_name = "DIR",
        default_value = ".",
        global = true,
        hide_default_value = true
    )]
    pub(crate) folder: PathBuf,
    /// The environment [default: development, and for `plan` and `merge` all of them]
    #[arg(short, long, env = "VARLACE_ENV", global = true)]
    pub(crate) environment: Option<String>,
    /// The commit of a release [default: git's HEAD]
    #[arg(long, value_name = "SHA", global = true)]
    pub(crate) commit: Option<String>,
    /// Leave your local values out
    #[arg(long, global = true)]
    pub(crate) no_local: bool,
    /// Print a report as JSON
    #[arg(long, global = true)]
    pub(crate) json: bool,
}

impl Global {
    pub(crate) fn environment(&self) -> &str {
        self.environment.as_deref().unwrap_or(DEFAULT_ENVIRONMENT)
    }
}

#[derive(Args)]
pub(crate) struct Force {
    /// Change even what a database reads only at its first start, or hide a secret that is in use
    #[arg(long)]
    pub(crate) force: bool,
}

#[derive(Args)]
pub(crate) struct Local {
    /// Change your own values, which git ignores and which win over all else
    #[arg(long)]
    pub(crate) local: bool,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Write a small working config, or one from a Compose file, a .env file or a Railway template
    Init(Init),
    /// Find every problem of the config and the state, in every environment
    Check,
    /// Draw what the config asks for and the state lacks
    Apply(Apply),
    /// Show what changed since a git revision, and who must redeploy
    Plan {
        /// The revision
        #[arg(long, value_name = "REV", default_value = "HEAD")]
        since: String,
    },
    /// Compare two environments: what one lacks, what differs, and which secrets are the same
    Diff {
        #[arg(value_name = "ENV")]
        first: String,
        #[arg(value_name = "ENV")]
        second: String,
    },
    /// Give a variable a value, over the config's. It is secret unless it is plainly harmless
    #[command(override_usage = "varlace set [OPTIONS] <SERVICE|--shared> <KEY> [VALUE]")]
    Set {
        #[command(flatten)]
        variable: Variable,
        #[command(flatten)]
        local: Local,
        /// Store VALUE as text, whatever it holds. Without VALUE, a prompt or standard input gives such text
        #[arg(long)]
        literal: bool,
        /// Show the value in reports and logs
        #[arg(long, conflicts_with = "secret")]
        plain: bool,
        /// Hide the value, however harmless it looks
        #[arg(long)]
        secret: bool,
    },
    /// Remove a value of `set`, and uncover the config's
    #[command(override_usage = "varlace unset [OPTIONS] <SERVICE|--shared> <KEY>")]
    Unset {
        #[command(flatten)]
        variable: Variable,
        #[command(flatten)]
        local: Local,
    },
    /// Draw a variable's secrets again
    #[command(override_usage = "varlace rotate [OPTIONS] <SERVICE|--shared> <KEY>")]
    Rotate(Variable),
    /// Set the variables of a .env or JSON file, or of `-` for standard input
    #[command(override_usage = "varlace import [OPTIONS] <SERVICE|--shared> <FILE>")]
    Import(Import),
    /// List variables as they were written
    List { service: Option<String> },
    /// Show a service's environment, with secrets masked
    Resolve {
        service: String,
        /// Print true values, for a program to read
        #[arg(long)]
        format: Option<Format>,
        /// Show secrets
        #[arg(long)]
        reveal: bool,
    },
    /// Print one variable's true value
    Get {
        service: String,
        key: String,
        /// Print it even on a terminal
        #[arg(long)]
        reveal: bool,
    },
    /// Run a command with a service's environment, and mask its output
    Run(Run),
    /// Run Docker Compose, with each container given the variables of its service
    Compose(Compose),
    /// Mask one output for `run`, which starts this itself
    #[command(hide = true)]
    Relay,
    /// Delete the files of a `run` that is killed, which starts this itself
    #[command(hide = true)]
    Sweep { path: PathBuf },
    /// Mask a service's secrets, from standard input to standard output
    Redact { service: String },
    /// Show where a variable's value comes from
    Explain { service: String, key: String },
    /// List the variables that use a service or a variable
    #[command(override_usage = "varlace dependents [OPTIONS] <SERVICE|--shared> [KEY]")]
    Dependents {
        #[arg(value_name = "SERVICE KEY", required = true, num_args = 1..=2)]
        words: Vec<String>,
        /// The shared tier, in place of SERVICE
        #[arg(long)]
        shared: bool,
    },
    /// Show which services reference which
    Graph {
        #[arg(long, default_value = "text")]
        format: GraphFormat,
    },
    /// Rename a service or SERVICE.KEY, in the config and in every environment's state
    Rename {
        old: String,
        new: String,
        /// OLD and NEW are keys of the shared tier
        #[arg(long)]
        shared: bool,
        #[command(flatten)]
        force: Force,
    },
    /// Add a template's services to the config
    Install(Install),
    /// List, rename or remove environments
    #[command(subcommand)]
    Env(EnvCommand),
    /// Grant, revoke or replace an environment's key
    #[command(subcommand)]
    Key(KeyCommand),
    /// Settle the states that git has in conflict, variable by variable
    Merge(Merge),
    /// See the project resolve in a browser, and try edits that are never saved
    #[cfg(feature = "playground")]
    Playground {
        /// Show a sample project, as it does outside any project
        #[arg(long)]
        sample: bool,
        /// The port on 127.0.0.1 [default: any free one]
        #[arg(long)]
        port: Option<u16>,
    },
    /// Answer JSON requests: one a line on standard input, one answer a line on standard output
    Rpc,
    /// Print the JSON Schema of varlace.toml, for an editor
    Schema,
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub(crate) struct Init {
    /// The file to start from. More Compose files are laid over the first
    #[arg(long, value_name = "FILE")]
    pub(crate) from: Vec<PathBuf>,
    /// The file that Compose is to read in place of .env
    #[arg(long, value_name = "FILE", requires = "from")]
    pub(crate) env_file: Option<PathBuf>,
    /// A key whose value is no secret, and goes into the config
    #[arg(long, value_name = "KEY", requires = "from")]
    pub(crate) plain: Vec<String>,
    /// A key whose value is secret, however harmless it looks
    #[arg(long, value_name = "KEY", requires = "from")]
    pub(crate) secret: Vec<String>,
}

#[derive(Args)]
pub(crate) struct Apply {
    /// Delete the values that the config no longer uses
    #[arg(long)]
    pub(crate) prune: bool,
    /// Copy another environment's plain `set` values
    #[arg(long, value_name = "ENV")]
    pub(crate) from: Option<String>,
    /// Copy its secret ones too
    #[arg(long, requires = "from")]
    pub(crate) copy_secrets: bool,
    /// Copy also over the values that are set here
    #[arg(long, requires = "from")]
    pub(crate) overwrite: bool,
    #[command(flatten)]
    pub(crate) force: Force,
}

#[derive(Args)]
pub(crate) struct Import {
    #[arg(required = true, hide = true)]
    pub(crate) words: Vec<String>,
    /// The shared tier, in place of SERVICE
    #[arg(long)]
    pub(crate) shared: bool,
    /// Store every value as text, whatever it holds
    #[arg(long)]
    pub(crate) literal: bool,
    /// Make $NAME and ${NAME} references, where the file or the service has that key
    #[arg(long, conflicts_with = "literal")]
    pub(crate) expand: bool,
    #[command(flatten)]
    pub(crate) local: Local,
    /// A key whose value is no secret
    #[arg(long, value_name = "KEY")]
    pub(crate) plain: Vec<String>,
    /// A key whose value is secret, however harmless it looks
    #[arg(long, value_name = "KEY")]
    pub(crate) secret: Vec<String>,
    #[command(flatten)]
    pub(crate) force: Force,
}

#[derive(Args)]
pub(crate) struct Install {
    pub(crate) template: PathBuf,
    /// Answer an input. On a terminal, the others are asked for
    #[arg(long, value_name = "KEY=VALUE")]
    pub(crate) input: Vec<String>,
    /// Give one of its services another name
    #[arg(long, value_name = "OLD=NEW")]
    pub(crate) name: Vec<String>,
    /// An input whose answer is no secret, and goes into the config
    #[arg(long, value_name = "KEY")]
    pub(crate) plain: Vec<String>,
    /// An input whose answer is secret, however harmless it looks
    #[arg(long, value_name = "KEY")]
    pub(crate) secret: Vec<String>,
    /// Give its apps the shared variables, secrets included
    #[arg(long)]
    pub(crate) inherit: bool,
    #[command(flatten)]
    pub(crate) force: Force,
}

#[derive(Args)]
pub(crate) struct Run {
    pub(crate) service: String,
    /// A value for this run alone. SERVICE.KEY is that of another service, and references follow it
    #[arg(long, value_name = "KEY=VALUE")]
    pub(crate) set: Vec<String>,
    #[command(flatten)]
    pub(crate) mask: Mask,
    #[arg(last = true, required = true)]
    pub(crate) command: Vec<OsString>,
}

#[derive(Args)]
pub(crate) struct Compose {
    #[command(flatten)]
    pub(crate) mask: Mask,
    /// What you would give `docker compose`, such as `up --detach`
    #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
    pub(crate) arguments: Vec<OsString>,
}

#[derive(Args)]
pub(crate) struct Mask {
    /// Standard output is a log: mask it, and do not fail for that [env: VARLACE_MASK=1]
    #[arg(long, conflicts_with = "no_mask")]
    pub(crate) mask: bool,
    /// Standard output is data: mask nothing
    #[arg(long)]
    pub(crate) no_mask: bool,
}

/// The variable that a command changes.
#[derive(Args)]
pub(crate) struct Variable {
    #[arg(required = true, hide = true)]
    words: Vec<String>,
    /// The shared tier, in place of SERVICE
    #[arg(long)]
    shared: bool,
    #[command(flatten)]
    pub(crate) force: Force,
}

impl Variable {
    /// Its address, and the value after that if the command `takes_value`.
    pub(crate) fn address(&self, takes_value: bool) -> Outcome<(Address, Option<&String>)> {
        let (address, rest) = match (self.shared, self.words.as_slice()) {
            (true, [key, rest @ ..]) => (Address::new(None, key), rest),
            (false, [service, key, rest @ ..]) => (Address::new(Some(service), key), rest),
            _ => return Err(Failure::usage("name a service and a key; or --shared and a key")),
        };
        if address.key.contains('=') {
            return Err(Failure::usage_with(
                "a key has no `=`",
                "put a space between the key and its value",
            ));
        }
        match rest.len() > usize::from(takes_value) {
            true => Err(Failure::usage_with(
                "there are too many arguments",
                "put a value with spaces in quotes",
            )),
            false => Ok((address, rest.first())),
        }
    }
}

#[derive(Subcommand)]
pub(crate) enum EnvCommand {
    /// List the declared environments, and those with state
    List,
    /// Rename an environment, in the config and in its state
    Rename {
        old: String,
        new: String,
        #[command(flatten)]
        force: Force,
    },
    /// Delete an environment's state
    Remove {
        name: String,
        /// Confirm that its secrets are to go
        #[arg(long)]
        prune: bool,
    },
}

#[derive(Subcommand)]
pub(crate) enum KeyCommand {
    /// Make your identity if you have none, and print your public key
    Init,
    /// Make a person a member, who gets this key and the next
    Grant {
        name: String,
        /// What `varlace key init` printed for them, or `-` for standard input
        public_key: String,
    },
    /// Move on to a new key, for all members but this one
    Revoke { name: String },
    /// Show the key's id, and the members
    List,
    /// Move on to a new key. This also joins the keys of two branches
    Rotate,
    /// Print the key, for VARLACE_KEY or for `key import`
    Show,
    /// Keep the keys on standard input
    Import,
    /// Accept a key that does not descend from the one that this machine remembers
    Trust {
        /// Its id, from a teammate's `key list`
        id: String,
    },
}

#[derive(Args)]
pub(crate) struct Merge {
    /// As git's merge driver: %O %A %B. The result goes to OURS
    #[arg(value_names = ["BASE", "OURS", "THEIRS"], num_args = 3, action = ArgAction::Set)]
    pub(crate) files: Vec<PathBuf>,
    /// Where both sides changed SERVICE.KEY or a shared KEY, take what was checked out
    #[arg(long, value_name = "VARIABLE")]
    pub(crate) ours: Vec<String>,
    /// Take what is merged in
    #[arg(long, value_name = "VARIABLE")]
    pub(crate) theirs: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Format {
    /// One flat object
    Json,
    /// For `eval` in sh and bash
    Shell,
    /// For Docker Compose's `env_file`, and other readers of .env files
    Dotenv,
    /// For `docker run --env-file`
    Docker,
    /// A Secret named SERVICE-env
    Kubernetes,
}

impl From<Format> for varlace_local::Format {
    fn from(format: Format) -> Self {
        match format {
            Format::Json => Self::Json,
            Format::Shell => Self::Shell,
            Format::Dotenv => Self::Dotenv,
            Format::Docker => Self::Docker,
            Format::Kubernetes => Self::Kubernetes,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum GraphFormat {
    Text,
    Dot,
    Mermaid,
}
