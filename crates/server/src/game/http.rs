//! The request and the response of a game's own HTTP routes.

use axum::body::Bytes;
use axum::extract::Query;
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::protocol::{Denial, Objection};

/// A request to one of the game's [routes](crate::ServerBuilder::route).
pub struct HttpRequest {
    pub(crate) head: Parts,
    pub(crate) body: Bytes,
    pub(crate) user: Option<String>,
}

impl HttpRequest {
    /// The method, such as `GET`.
    pub fn method(&self) -> &str {
        self.head.method.as_str()
    }

    /// The path, as it was sent.
    pub fn path(&self) -> &str {
        self.head.uri.path()
    }

    /// The decoded value of a parameter in the query string.
    pub fn query(&self, name: &str) -> Option<String> {
        let Query(pairs) = Query::<Vec<(String, String)>>::try_from_uri(&self.head.uri).ok()?;
        pairs.into_iter().find(|pair| pair.0 == name).map(|pair| pair.1)
    }

    /// The value of a header.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.head.headers.get(name)?.to_str().ok()
    }

    /// The user that the request's bearer token names, if the server has a key and the token is valid. A route is
    /// called either way, and must refuse for itself.
    pub fn user(&self) -> Option<&str> {
        self.user.as_deref()
    }

    /// The body.
    pub fn body(&self) -> &[u8] {
        &self.body
    }

    /// Reads the body as JSON.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T, Denial> {
        serde_json::from_slice(&self.body)
            .map_err(|error| Objection::Malformed.saying(error.to_string()))
    }
}

/// The answer of one of the game's [routes](crate::ServerBuilder::route).
#[must_use]
pub struct HttpResponse(pub(crate) Response);

impl HttpResponse {
    /// An answer with this status, content type and body. A status or a type that HTTP cannot have gives status 500.
    pub fn new(status: u16, content_type: &str, body: impl Into<Vec<u8>>) -> Self {
        let status = StatusCode::from_u16(status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let headers =
            [(header::CONTENT_TYPE, content_type), (header::X_CONTENT_TYPE_OPTIONS, "nosniff")];
        Self((status, headers, body.into()).into_response())
    }

    /// An answer in plain text.
    pub fn text(status: u16, text: impl Into<String>) -> Self {
        Self::new(status, "text/plain; charset=utf-8", text.into())
    }

    /// An answer in JSON, with status 200.
    pub fn json(value: &impl Serialize) -> Self {
        match serde_json::to_vec(value) {
            Ok(body) => Self::new(200, "application/json", body),
            Err(error) => Self::text(500, error.to_string()),
        }
    }
}
