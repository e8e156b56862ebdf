SELECT p.id, s.name, d.kind FROM parcels p JOIN senders s ON s.id = p.sender_id JOIN depots d ON d.id = p.depot_id
WHERE p.state = 'in transit' AND p.grams > 15000 ORDER BY p.posted LIMIT 10;
