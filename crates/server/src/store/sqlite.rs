//! The embedded database: one SQLite file, for one server.

use std::fs::{File, TryLockError};

use rusqlite::{Connection, params_from_iter};

use super::database::{Database, Error};

/// Takes the lock that keeps a second server from the file. The system frees it when the process ends in any way.
pub(super) fn lock(path: &str) -> Result<File, Error> {
    let file = File::create(format!("{path}.lock"))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            Err("another server is using it, and only PostgreSQL can be shared".into())
        }
        locked => Ok(locked.map(|()| file)?),
    }
}

pub(super) fn open(path: &str) -> Result<Box<dyn Database>, Error> {
    let connection = Connection::open(path)?;
    // With a write-ahead log, a backup or a query from outside never holds up a save.
    connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL")?;
    Ok(Box::new(connection))
}

impl Database for Connection {
    fn query(&mut self, sql: &str, parameters: &[&str]) -> Result<Vec<Vec<String>>, Error> {
        let sql =
            sql.replace('$', "?").replace("{now}", "CAST(unixepoch('subsec') * 1000 AS INTEGER)");
        let mut statement = self.prepare(&sql)?;
        let columns = statement.column_count();
        let rows = statement.query_map(params_from_iter(parameters), |row| {
            (0..columns).map(|at| row.get(at)).collect()
        })?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    fn lock_schema(&mut self) -> Result<(), Error> {
        Ok(())
    }
}
