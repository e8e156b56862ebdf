SELECT * FROM trips JOIN vans ON van = id;
