SELECT count(*), max(x.delay) FROM depots d
JOIN parcels p ON p.depot_id = d.id
JOIN scans x ON x.parcel_id = p.id
JOIN senders s ON s.id = p.sender_id
WHERE d.kind = 'hub' AND x.delay > 590 AND s.tier = 'retail';
