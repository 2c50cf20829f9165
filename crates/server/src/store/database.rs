//! What the store needs of a database. The same SQL runs on each, and every value travels as text.

/// Any failure to reach or to use the database.
pub(super) type Error = Box<dyn std::error::Error + Send + Sync>;

/// An open connection.
pub(super) trait Database {
    /// Runs one statement, whose parameters are `$1` and so on, and returns its rows. In it, `{now}` is the
    /// database's own clock in milliseconds, so that the clocks of servers need not agree.
    fn query(&mut self, sql: &str, parameters: &[&str]) -> Result<Vec<Vec<String>>, Error>;

    /// Keeps other servers from changing the schema until the transaction ends.
    fn lock_schema(&mut self) -> Result<(), Error>;
}

/// Runs `work` in a transaction. After an error the connection must be dropped, which rolls it back.
pub(super) fn transaction<T>(
    database: &mut dyn Database,
    work: impl FnOnce(&mut dyn Database) -> Result<T, Error>,
) -> Result<T, Error> {
    database.query("BEGIN", &[])?;
    let result = work(database)?;
    database.query("COMMIT", &[]).map(|_| result)
}
