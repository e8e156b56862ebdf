SELECT count(*) FROM senders s JOIN parcels p ON p.sender_id = s.id
WHERE s.town = 'town 3' AND s.postcode = 'code 3' AND NOT EXISTS (SELECT FROM claims k WHERE k.parcel_id = p.id);
