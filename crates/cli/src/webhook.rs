//! Posts the result of each fight to a studio's backend, from a thread of its own.

use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;

use hmac::{Hmac, KeyInit, Mac};
use holdthreat_server::{Denial, FightResult, Game, Room};
use ureq::Agent;
use ureq::http::Uri;

use crate::failure::Failure;
use crate::http_client::agent_for;

/// The most results that wait to be posted.
const QUEUE: usize = 10_000;
/// The seconds before each try to post a result.
const DELAYS: [u64; 7] = [0, 1, 2, 4, 8, 16, 32];
/// How long the last results get when the server has stopped.
const FLUSH_TIME: Duration = Duration::from_secs(10);

/// Keeps the thread running. Drop it after the server, to wait for the last results.
pub(crate) struct Webhook {
    hooks: Option<Hooks>,
    /// It is closed when the thread ends.
    ended: Receiver<()>,
}

/// The hooks of one room.
#[derive(Clone)]
pub(crate) struct Hooks(SyncSender<FightResult>);

impl Game for Hooks {
    fn on_end(&mut self, _: &mut Room, result: &FightResult) -> Result<(), Denial> {
        self.0.try_send(result.clone()).map_err(|_| {
            format!("the webhook is too far behind to take result {}", result.id).into()
        })
    }
}

impl Webhook {
    pub(crate) fn start(url: &str, secret: Option<String>) -> Result<Self, Failure> {
        if !url.parse::<Uri>().is_ok_and(|uri| matches!(uri.scheme_str(), Some("http" | "https"))) {
            return Err(Failure::refused(
                "--webhook needs a URL that starts with http:// or https://",
            ));
        }
        let ((queue, results), (is_running, ended)) = (mpsc::sync_channel(QUEUE), mpsc::channel());
        // A redirect would turn the POST into a GET, and the result would be lost.
        let (agent, url) = (agent_for(url, 0), url.to_string());
        std::thread::spawn(move || {
            results.iter().for_each(|result| deliver(&agent, &url, secret.as_deref(), &result));
            drop(is_running);
        });
        Ok(Self { hooks: Some(Hooks(queue)), ended })
    }

    pub(crate) fn hooks(&self) -> Option<Hooks> {
        self.hooks.clone()
    }
}

impl Drop for Webhook {
    fn drop(&mut self) {
        self.hooks = None;
        if self.ended.recv_timeout(FLUSH_TIME) == Err(mpsc::RecvTimeoutError::Timeout) {
            tracing::error!(
                "the webhook has not taken the last results, which are only in this log"
            );
        }
    }
}

/// Posts one result until the backend takes it, or the tries run out.
fn deliver(agent: &Agent, url: &str, secret: Option<&str>, result: &FightResult) {
    let body = serde_json::to_string(result).unwrap_or_default();
    let mac =
        secret.and_then(|secret| Hmac::<sha2::Sha256>::new_from_slice(secret.as_bytes()).ok());
    let signature = mac.map(|mac| {
        base16ct::lower::encode_string(&mac.chain_update(&body).finalize().into_bytes())
    });
    for delay in DELAYS {
        std::thread::sleep(Duration::from_secs(delay));
        let request = agent.post(url).content_type("application/json");
        let request = signature.iter().fold(request, |request, hex| {
            request.header("Holdthreat-Signature", format!("sha256={hex}"))
        });
        let error = match request.send(&body) {
            Ok(response) if response.status().is_success() => return,
            Ok(response) => response.status().to_string(),
            Err(error) => error.to_string(),
        };
        tracing::warn!(id = result.id, error, "the webhook did not take a result");
    }
    tracing::error!(id = result.id, result = body, "a result never reached the webhook");
}
