SELECT d.kind, count(*) FROM parcels p JOIN depots d ON d.id = p.depot_id GROUP BY 1;
