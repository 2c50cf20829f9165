//! The store's tables, and the migrations that bring an older database up to date.

use super::database::{Database, Error, transaction};

/// The statements that lead to each version of the schema. Add to the end, and never edit a released one.
pub(super) const MIGRATIONS: &[&[&str]] = &[&[
    // `id` is the name in lower case, and `server` is the one that has claimed it, or empty. `state` is a `Record` as
    // JSON, or empty until the first save. The columns between are copies, for listings and for the studio's queries.
    "CREATE TABLE holdthreat_characters (
        id TEXT PRIMARY KEY, account TEXT NOT NULL, server TEXT NOT NULL DEFAULT '',
        name TEXT NOT NULL, kind TEXT NOT NULL DEFAULT '', level INTEGER NOT NULL DEFAULT 0,
        zone TEXT NOT NULL DEFAULT '', saved_ms BIGINT NOT NULL DEFAULT 0, state TEXT NOT NULL DEFAULT '')",
    "CREATE INDEX holdthreat_characters_account ON holdthreat_characters (account)",
    // One row for each running server, with its zones as a JSON list.
    "CREATE TABLE holdthreat_servers (
        id TEXT PRIMARY KEY, url TEXT NOT NULL, zones TEXT NOT NULL, lease_ends_ms BIGINT NOT NULL)",
]];

/// Applies the migrations that the database has not had, all or none.
pub(super) fn migrate(database: &mut dyn Database, migrations: &[&[&str]]) -> Result<(), Error> {
    transaction(database, |database| {
        database.lock_schema()?;
        database.query(
            "CREATE TABLE IF NOT EXISTS holdthreat_migrations (version INTEGER PRIMARY KEY)",
            &[],
        )?;
        let applied =
            database.query("SELECT CAST(version AS TEXT) FROM holdthreat_migrations", &[])?.len();
        let Some(missing) = migrations.get(applied..) else {
            let known = migrations.len();
            return Err(format!("its schema is version {applied}, and this build knows {known}; use a later holdthreat").into());
        };
        for (version, statements) in (applied + 1..).zip(missing) {
            statements.iter().try_for_each(|statement| database.query(statement, &[]).map(drop))?;
            database
                .query(&format!("INSERT INTO holdthreat_migrations VALUES ({version})"), &[])?;
        }
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::sqlite;

    #[test]
    fn a_migration_is_applied_once_and_whole_and_a_later_schema_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let open = || sqlite::open(folder.path().join("db").to_str().unwrap()).unwrap();
        let with = |more: &[&str]| migrate(&mut *open(), &[MIGRATIONS, &[more]].concat());
        let add_gold = "ALTER TABLE holdthreat_characters ADD gold TEXT DEFAULT '7'";
        migrate(&mut *open(), MIGRATIONS).unwrap();
        open()
            .query(
                "INSERT INTO holdthreat_characters (id, account, name) VALUES ('a', 'b', 'A')",
                &[],
            )
            .unwrap();

        assert!(with(&[add_gold, "not SQL"]).is_err());
        assert!(with(&[add_gold]).is_ok() && with(&[add_gold]).is_ok());
        assert_eq!(
            open().query("SELECT name, gold FROM holdthreat_characters", &[]).unwrap(),
            [["A", "7"]]
        );
        assert!(
            migrate(&mut *open(), MIGRATIONS).unwrap_err().to_string().contains("later holdthreat")
        );
    }
}
