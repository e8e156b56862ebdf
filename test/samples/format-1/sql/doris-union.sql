SELECT count(*) FROM (SELECT a FROM trips UNION ALL SELECT a FROM stops) u JOIN vans ON a = b;
