//! The HTTP client by which `serve` reaches a studio's login service and backend.

use std::sync::Arc;
use std::time::Duration;

use ureq::Agent;
use ureq::tls::TlsConfig;

/// How long the other side has to answer.
const TIMEOUT: Duration = Duration::from_secs(5);

/// A client for `url`. If that is `https`, no redirect can lead it to plain HTTP.
// `ring` lacks post-quantum key exchange. The provider that has it is a far larger build.
#[allow(deprecated)]
pub(crate) fn agent_for(url: &str, max_redirects: u32) -> Agent {
    let tls = TlsConfig::builder()
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let config = Agent::config_builder()
        .tls_config(tls.build())
        .timeout_global(Some(TIMEOUT))
        .max_redirects(max_redirects);
    config.https_only(!url.starts_with("http://")).build().new_agent()
}
