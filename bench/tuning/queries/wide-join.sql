SELECT count(*), sum(i.amount)
FROM claims k, parcels p, senders s, depots d, regions r, services e, couriers c, vans v, depots home, regions area,
  invoices i, scans x, depots seen
WHERE p.id = k.parcel_id AND s.id = p.sender_id AND d.id = p.depot_id AND r.id = d.region_id AND e.id = p.service_id
  AND c.id = p.courier_id AND v.id = c.van_id AND home.id = v.depot_id AND area.id = home.region_id
  AND i.parcel_id = p.id AND x.parcel_id = p.id AND seen.id = x.depot_id
  AND s.tier = 'wholesale' AND d.kind = 'hub' AND k.reason = 'reason 3';
