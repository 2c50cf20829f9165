//! PostgreSQL, in which several servers share their characters.

use std::sync::Arc;
use std::time::Duration;

use postgres::config::SslMode;
use postgres::types::{ToSql, Type};
use postgres::{Client, Config, NoTls};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, RootCertStore};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::database::{Database, Error};

/// How long the network may be silent before the connection counts as lost.
const TIMEOUT: Duration = Duration::from_secs(5);
/// The number of the advisory lock on the schema. Any would do that no other program uses.
const SCHEMA_LOCK: i64 = 0x686f_6c64_7468_7274;

pub(super) fn open(url: &str) -> Result<Box<dyn Database>, Error> {
    let mut config: Config = url.parse()?;
    config
        .connect_timeout(TIMEOUT)
        .tcp_user_timeout(TIMEOUT)
        .keepalives_idle(TIMEOUT)
        .notice_callback(drop);
    if let (None, Ok(password)) = (config.get_password(), std::env::var("PGPASSWORD")) {
        config.password(password);
    }
    let mut client = match config.get_ssl_mode() {
        SslMode::Require => config.connect(tls()?)?,
        _ => config.connect(NoTls)?,
    };
    // A server that hangs in a transaction must not keep its rows locked.
    client.batch_execute("SET idle_in_transaction_session_timeout = '5s'")?;
    Ok(Box::new(client))
}

/// Trusts the authorities in the file that `PGSSLROOTCERT` names, or else the public ones.
// `ring` lacks post-quantum key exchange. The provider that has it is a far larger build.
#[allow(deprecated)]
fn tls() -> Result<MakeRustlsConnect, Error> {
    let mut roots = RootCertStore::empty();
    match std::env::var_os("PGSSLROOTCERT") {
        Some(file) => {
            for certificate in CertificateDer::pem_file_iter(file)? {
                roots.add(certificate?)?;
            }
        }
        None => roots.extend(webpki_roots::TLS_SERVER_ROOTS.iter().cloned()),
    }
    let config =
        ClientConfig::builder_with_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let config = config.with_safe_default_protocol_versions()?.with_root_certificates(roots);
    Ok(MakeRustlsConnect::new(config.with_no_client_auth()))
}

impl Database for Client {
    fn query(&mut self, sql: &str, parameters: &[&str]) -> Result<Vec<Vec<String>>, Error> {
        let sql =
            sql.replace("{now}", "CAST(EXTRACT(EPOCH FROM clock_timestamp()) * 1000 AS BIGINT)");
        let parameters: Vec<_> =
            parameters.iter().map(|text| (text as &(dyn ToSql + Sync), Type::TEXT)).collect();
        let rows = self.query_typed(&sql, &parameters)?;
        Ok(rows
            .iter()
            .map(|row| (0..row.len()).map(|at| row.try_get(at)).collect())
            .collect::<Result<_, _>>()?)
    }

    fn lock_schema(&mut self) -> Result<(), Error> {
        Ok(self.batch_execute(&format!("SELECT pg_advisory_xact_lock({SCHEMA_LOCK})"))?)
    }
}
