//! Checks of the `Origin` and `Host` headers, against cross-site requests and DNS rebinding.

use std::net::IpAddr;

use axum::http::uri::Authority;
use axum::http::{HeaderMap, header};

/// Whether the request's `Host` is `localhost` or a loopback address. A site that points its own
/// name at 127.0.0.1 (DNS rebinding) fails this check.
pub(crate) fn is_for_loopback(headers: &HeaderMap) -> bool {
    let authority = text(headers, header::HOST).and_then(|host| host.parse::<Authority>().ok());
    authority.is_some_and(|authority| {
        let host = authority.host().trim_matches(['[', ']']);
        host.eq_ignore_ascii_case("localhost")
            || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
    })
}

/// Whether a request comes from one of our own pages, or from no page at all.
pub(crate) fn is_from_own_page(headers: &HeaderMap) -> bool {
    if !headers.contains_key(header::ORIGIN) {
        // A browser sends no `Origin` for an image or a script, but does send `Sec-Fetch-Site`.
        return headers
            .get("sec-fetch-site")
            .is_none_or(|site| site == "same-origin" || site == "none");
    }
    text(headers, header::ORIGIN).is_some_and(|origin| is_host_of(origin, headers))
}

/// Whether a request was addressed to the host of `origin`.
fn is_host_of(origin: &str, headers: &HeaderMap) -> bool {
    origin
        .split_once("://")
        .zip(text(headers, header::HOST))
        .is_some_and(|((_, origin), host)| origin.eq_ignore_ascii_case(host))
}

/// Whether a request was addressed to the host name of `origin`, on any port.
pub(crate) fn has_host_name_of(origin: &str, headers: &HeaderMap) -> bool {
    let name =
        |authority: &str| Some(authority.parse::<Authority>().ok()?.host().to_ascii_lowercase());
    origin
        .split_once("://")
        .and_then(|it| name(it.1))
        .is_some_and(|wanted| text(headers, header::HOST).and_then(name) == Some(wanted))
}

pub(crate) fn text(headers: &HeaderMap, name: header::HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}
