SELECT count(*), avg(x.delay) FROM parcels p JOIN scans x ON x.parcel_id = p.id
WHERE lower(p.state) = 'delivered' AND p.grams / 10000 = 1 AND x.day < 180;
