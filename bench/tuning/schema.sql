-- A parcel carrier, with generated data. Every value comes from a hash, so each load gives the same rows.
CREATE FUNCTION pg_temp.pick(seed int, salt int, choices int) RETURNS int LANGUAGE sql IMMUTABLE
  AS 'SELECT 1 + (hashint4extended(seed, salt) & 2147483647) % choices';

CREATE TABLE regions AS SELECT i AS id, 'region ' || i AS name FROM generate_series(1, 12) i;
CREATE TABLE services AS SELECT i AS id, 'service ' || i AS name FROM generate_series(1, 6) i;
CREATE TABLE depots AS
  SELECT i AS id, 1 + i % 12 AS region_id, CASE WHEN i <= 3 THEN 'hub' ELSE 'local' END AS kind
  FROM generate_series(1, 400) i;
CREATE TABLE vans AS SELECT i AS id, 1 + i % 400 AS depot_id, 2015 + i % 10 AS built FROM generate_series(1, 3000) i;
CREATE TABLE couriers AS
  SELECT i AS id, pg_temp.pick(i, 1, 3000) AS van_id, i % 4 AS shift FROM generate_series(1, 5000) i;

-- A postcode fixes the town, and the few wholesale senders send a fifth of all parcels.
CREATE TABLE senders AS
  SELECT i AS id, CASE WHEN i <= 8 THEN 'wholesale' ELSE 'retail' END AS tier, 'town ' || i % 60 AS town,
    'code ' || i % 60 AS postcode, md5(i::text) AS name
  FROM generate_series(1, 12000) i;

-- Only the newest parcels are still in transit.
CREATE TABLE parcels AS
  SELECT i AS id, pg_temp.pick(i, 2, CASE WHEN i % 5 = 0 THEN 8 ELSE 12000 END) AS sender_id,
    pg_temp.pick(i, 3, CASE WHEN i % 3 = 0 THEN 3 ELSE 400 END) AS depot_id, pg_temp.pick(i, 4, 6) AS service_id,
    pg_temp.pick(i, 5, 5000) AS courier_id, timestamp '2025-01-01' + i * interval '4 min' AS posted,
    CASE WHEN i > 117000 THEN 'in transit' ELSE 'delivered' END AS state, pg_temp.pick(i, 6, 30000) AS grams
  FROM generate_series(1, 120000) i;
CREATE TABLE invoices AS
  SELECT i AS id, pg_temp.pick(i, 7, 120000) AS parcel_id, (pg_temp.pick(i, 8, 9000) / 100.0)::numeric(8, 2) AS amount
  FROM generate_series(1, 50000) i;
CREATE TABLE claims AS
  SELECT i AS id, pg_temp.pick(i, 9, 120000) AS parcel_id, 'reason ' || i % 7 AS reason, 2025 AS year
  FROM generate_series(1, 6000) i;

CREATE TABLE scans (parcel_id int, depot_id int, day int, delay int) PARTITION BY RANGE (day);
CREATE TABLE scans_1 PARTITION OF scans FOR VALUES FROM (0) TO (90);
CREATE TABLE scans_2 PARTITION OF scans FOR VALUES FROM (90) TO (180);
CREATE TABLE scans_3 PARTITION OF scans FOR VALUES FROM (180) TO (270);
CREATE TABLE scans_4 PARTITION OF scans FOR VALUES FROM (270) TO (360);
INSERT INTO scans SELECT 1 + i / 2, pg_temp.pick(i, 10, 400), i / 720, pg_temp.pick(i, 11, 600)
  FROM generate_series(0, 239999) i;

DO $$
DECLARE name text;
BEGIN
  FOREACH name IN ARRAY '{regions,services,depots,vans,couriers,senders,parcels,invoices,claims}'::text[] LOOP
    EXECUTE format('ALTER TABLE %I ADD PRIMARY KEY (id), SET (autovacuum_enabled = off)', name);
  END LOOP;
END $$;
CREATE INDEX parcels_sender ON parcels (sender_id);
CREATE INDEX parcels_depot ON parcels (depot_id);
CREATE INDEX parcels_posted ON parcels (posted);
CREATE INDEX parcels_state ON parcels (state);
CREATE INDEX invoices_parcel ON invoices (parcel_id);
CREATE INDEX claims_year ON claims (year);
CREATE INDEX scans_parcel ON scans (parcel_id);
CREATE INDEX scans_day ON scans (day);
SET default_statistics_target = 1000;
VACUUM ANALYZE;
-- The statistics have not seen this year's claims.
INSERT INTO claims SELECT i, pg_temp.pick(i, 9, 120000), 'reason ' || i % 7, 2026 FROM generate_series(6001, 7500) i;
