SELECT v.name, (SELECT min(p.posted) FROM parcels p WHERE p.service_id = v.id AND p.state = 'in transit')
FROM services v;
