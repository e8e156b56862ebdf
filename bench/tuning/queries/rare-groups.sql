SELECT p.id, s.name FROM parcels p JOIN senders s ON s.id = p.sender_id
WHERE p.id IN (SELECT i.parcel_id FROM invoices i GROUP BY 1 HAVING count(*) > 4);
