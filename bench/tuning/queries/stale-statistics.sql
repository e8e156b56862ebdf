SELECT a.reason, count(*) FROM claims a JOIN claims b ON b.parcel_id = a.parcel_id AND b.id <> a.id
JOIN parcels p ON p.id = a.parcel_id
WHERE a.year = 2026 AND b.year = 2026 GROUP BY 1;
