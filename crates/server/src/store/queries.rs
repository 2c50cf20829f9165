//! The store's SQL. A write to a character holds only if this server still has the claim on it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use holdthreat_replay::scene::Name;

use super::database::{Database, Error};
use super::queue::{ClaimJob, Save};
use super::record::Record;
use crate::protocol::{CharacterListing, Denial, Objection};

/// The most characters that one statement saves.
const ROWS_PER_STATEMENT: usize = 100;

/// This server, as its row describes it.
pub(super) struct ServerRow {
    /// It is random, and so differs after a restart.
    pub(super) id: String,
    pub(super) url: String,
    /// The names of its zones, as a JSON list.
    pub(super) zones: String,
    pub(super) lease: Duration,
}

impl ServerRow {
    /// Removes the rows of servers that have ended, and cuts short the lease of any that had this one's URL. If such a
    /// server is in fact alive, it renews its lease in that time.
    pub(super) fn forget_predecessors(
        &self,
        database: &mut dyn Database,
        is_alone: bool,
    ) -> Result<(), Error> {
        database.query(
            &format!("DELETE FROM holdthreat_servers WHERE lease_ends_ms < {{now}} OR {is_alone}"),
            &[],
        )?;
        let sql = "UPDATE holdthreat_servers SET lease_ends_ms = {now} + 2000 WHERE url = $1 AND lease_ends_ms > {now} + 2000";
        database.query(sql, &[&self.url]).map(drop)
    }

    pub(super) fn remove(&self, database: &mut dyn Database) -> Result<(), Error> {
        database.query("DELETE FROM holdthreat_servers WHERE id = $1", &[&self.id]).map(drop)
    }

    /// Renews the lease, and returns the URL of another server for each zone that one hosts.
    pub(super) fn renew(
        &self,
        database: &mut dyn Database,
    ) -> Result<BTreeMap<Name, String>, Error> {
        database.query(
            "INSERT INTO holdthreat_servers VALUES ($1, $2, $3, {now} + CAST($4 AS BIGINT))
            ON CONFLICT (id) DO UPDATE SET lease_ends_ms = excluded.lease_ends_ms",
            &[&self.id, &self.url, &self.zones, &self.lease.as_millis().to_string()],
        )?;
        // The server that was heard from last comes last, and so wins.
        let others = database.query(
            "SELECT url, zones FROM holdthreat_servers WHERE url <> $1 AND lease_ends_ms > {now} ORDER BY lease_ends_ms",
            &[&self.url],
        )?;
        let mut urls = BTreeMap::new();
        for row in others {
            let zones: Vec<Name> = serde_json::from_str(&row[1])?;
            urls.extend(zones.into_iter().map(|zone| (zone, row[0].clone())));
        }
        Ok(urls)
    }

    /// Writes saves and gives up claims. Returns the ids of the characters whose records were written.
    pub(super) fn save(
        &self,
        database: &mut dyn Database,
        saves: &BTreeMap<String, Arc<Save>>,
    ) -> Result<BTreeSet<String>, Error> {
        let mut rows = Vec::new();
        for (id, save) in saves {
            let Some(record) = &save.record else {
                // A character that was created but never spawned leaves its name free.
                let parameters = [id.as_str(), &self.id];
                database.query("DELETE FROM holdthreat_characters WHERE id = $1 AND server = $2 AND state = ''", &parameters)?;
                database.query(
                    "UPDATE holdthreat_characters SET server = '' WHERE id = $1 AND server = $2",
                    &parameters,
                )?;
                continue;
            };
            let server = if save.releases { String::new() } else { self.id.clone() };
            let (kind, level, zone) =
                (record.kind.to_string(), record.level.to_string(), record.zone.to_string());
            rows.push([id.clone(), server, kind, level, zone, serde_json::to_string(record)?]);
        }
        let mut written = BTreeSet::new();
        for rows in rows.chunks(ROWS_PER_STATEMENT) {
            let placeholders = |row: usize| {
                (0..6).map(|at| format!("${}", 2 + 6 * row + at)).collect::<Vec<_>>().join(", ")
            };
            let values = (0..rows.len()).map(placeholders).collect::<Vec<_>>().join("), (");
            let sql = format!(
                "UPDATE holdthreat_characters SET server = column2, kind = column3, level = CAST(column4 AS INTEGER),
                zone = column5, state = column6, saved_ms = {{now}}
                FROM (VALUES ({values})) AS saves WHERE id = column1 AND server = $1 RETURNING id"
            );
            let parameters: Vec<_> =
                [&self.id].into_iter().chain(rows.iter().flatten()).map(String::as_str).collect();
            written.extend(database.query(&sql, &parameters)?.into_iter().flatten());
        }
        Ok(written)
    }

    /// Claims a character that no server has, or with `takes_over` one whose server's lease has run out.
    pub(super) fn claim(
        &self,
        database: &mut dyn Database,
        ClaimJob { id, name, account, most, .. }: &ClaimJob,
        takes_over: bool,
    ) -> Result<Result<Record, Denial>, Error> {
        database.query(
            "INSERT INTO holdthreat_characters (id, account, name) SELECT $1, $2, $3
            WHERE (SELECT COUNT(*) FROM holdthreat_characters WHERE account = $2) < CAST($4 AS BIGINT)
            ON CONFLICT DO NOTHING",
            &[id, account, name, &most.min(&(i32::MAX as usize)).to_string()],
        )?;
        let sql = format!(
            "UPDATE holdthreat_characters SET server = $3 WHERE id = $1 AND account = $2 AND (server IN ('', $3) OR
            {takes_over} AND server NOT IN (SELECT id FROM holdthreat_servers WHERE lease_ends_ms > {{now}}))
            RETURNING name, state"
        );
        Ok(match database.query(&sql, &[id, account, &self.id])?.first() {
            Some(row) if row[1].is_empty() => Ok(Record::new(row[0].as_str().into())),
            Some(row) => serde_json::from_str(&row[1])
                .map_err(|error| Objection::BadCharacter.because(error)),
            None => Err(
                match database
                    .query("SELECT account FROM holdthreat_characters WHERE id = $1", &[id])?
                    .first()
                {
                    Some(row) if row[0] == *account => Objection::CharacterInUse.into(),
                    Some(_) => Objection::CharacterTaken.into(),
                    None => Objection::TooManyCharacters.into(),
                },
            ),
        })
    }
}

pub(super) fn list(
    database: &mut dyn Database,
    account: &str,
) -> Result<Vec<CharacterListing>, Error> {
    let rows = database.query(
        "SELECT name, kind, CAST(level AS TEXT), zone FROM holdthreat_characters
        WHERE account = $1 AND state <> '' ORDER BY saved_ms DESC, id LIMIT 1000",
        &[account],
    )?;
    let listing = |row: Vec<String>| {
        let [name, kind, level, zone] = row.try_into().ok()?;
        Some(CharacterListing { name, kind, level: level.parse().ok()?, zone })
    };
    Ok(rows.into_iter().filter_map(listing).collect())
}
