SELECT * FROM trips_v2 t WHERE van = 7;
