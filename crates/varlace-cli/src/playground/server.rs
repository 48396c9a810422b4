//! Serves the page on loopback, to whoever has its URL.

use std::collections::HashMap;
use std::io;
use std::net::Ipv4Addr;
use std::sync::{Arc, Mutex};

use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use subtle::ConstantTimeEq;
use varlace::eval::{ALPHANUMERIC, Draws};

use super::Scene;
use super::answer::answer;
use super::question::{Edit, Question};
use crate::print;

const LARGEST_REQUEST: usize = 16 << 20;
const SCRIPT: &str = concat!(
    include_str!("page/dom.js"),
    include_str!("page/state.js"),
    include_str!("page/editor.js"),
    include_str!("page/rows.js"),
    include_str!("page/arrows.js"),
    include_str!("page/canvas.js"),
    include_str!("page/draw.js"),
    include_str!("page/actions.js"),
);
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

struct Site {
    scene: Scene,
    query: String,
    hosts: [String; 2],
    /// By tab, for after a reload. A browser's own storage could put a typed secret on the disk.
    edits: Mutex<HashMap<String, Vec<Edit>>>,
}

pub(crate) fn serve(scene: Scene, port: u16) -> io::Result<()> {
    let query =
        format!("token={}", Draws::from_os().map_err(io::Error::other)?.text(32, ALPHANUMERIC));
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let listener = tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
        let address = listener.local_addr()?;
        print::line(format_args!("http://{address}/?{query}"))?;
        print::status("Open that in a browser. Edits there are never saved. Ctrl-C stops it.");

        let page = Html(include_str!("page/index.html").replace("{query}", &query));
        let site = Arc::new(Site {
            scene,
            query,
            hosts: [address.to_string(), format!("localhost:{}", address.port())],
            edits: Mutex::default(),
        });
        let asset =
            |kind: &'static str, text: &'static str| get(([(header::CONTENT_TYPE, kind)], text));
        let router = Router::new()
            .route("/", get(page))
            .route("/page.js", asset("text/javascript; charset=utf-8", SCRIPT))
            .route("/page.css", asset("text/css; charset=utf-8", include_str!("page/page.css")))
            .route("/ask", post(ask))
            .route("/edits", post(edits))
            .layer(DefaultBodyLimit::max(LARGEST_REQUEST))
            .layer(from_fn_with_state(Arc::clone(&site), guard));
        axum::serve(listener, router.with_state(site)).await
    })
}

/// The token keeps out other users and other pages. The host keeps out a name that was rebound to loopback.
async fn guard(State(site): State<Arc<Site>>, request: Request, next: Next) -> Response {
    let is_our_host = request
        .headers()
        .get(header::HOST)
        .is_some_and(|host| site.hosts.iter().any(|ours| host == ours));
    let has_token = request
        .uri()
        .query()
        .is_some_and(|query| query.as_bytes().ct_eq(site.query.as_bytes()).into());
    let mut response = match is_our_host && has_token {
        true => next.run(request).await,
        false => (StatusCode::FORBIDDEN, "Open the URL that `varlace playground` printed.")
            .into_response(),
    };
    response.headers_mut().extend(
        [
            (header::CONTENT_SECURITY_POLICY, POLICY),
            (header::CACHE_CONTROL, "no-store"),
            (header::REFERRER_POLICY, "no-referrer"),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        ]
        .map(|(name, value)| (name, HeaderValue::from_static(value))),
    );
    response
}

async fn ask(State(site): State<Arc<Site>>, Json(question): Json<Question>) -> Response {
    let answer = answer(&site.scene, &question);
    if let Ok(mut edits) = site.edits.lock() {
        edits.insert(question.tab, question.edits);
    }
    Json(answer).into_response()
}

async fn edits(State(site): State<Arc<Site>>, Json(tab): Json<String>) -> Json<Vec<Edit>> {
    Json(site.edits.lock().ok().and_then(|edits| edits.get(&tab).cloned()).unwrap_or_default())
}
