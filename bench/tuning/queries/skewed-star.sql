SELECT r.name, count(*), sum(i.amount) FROM senders s
JOIN parcels p ON p.sender_id = s.id
JOIN depots d ON d.id = p.depot_id
JOIN regions r ON r.id = d.region_id
JOIN invoices i ON i.parcel_id = p.id
JOIN couriers c ON c.id = p.courier_id
JOIN vans v ON v.id = c.van_id
WHERE s.tier = 'wholesale' AND c.shift = 1 AND v.built > 2022 GROUP BY 1;
