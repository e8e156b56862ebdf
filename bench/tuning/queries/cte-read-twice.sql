WITH monthly AS (
  SELECT sender_id, extract(month FROM posted) AS month, service_id, sum(grams) AS grams
  FROM parcels WHERE posted < '2025-03-01' GROUP BY 1, 2, 3)
SELECT count(*) FROM monthly a JOIN monthly b ON b.sender_id = a.sender_id
WHERE a.month = 1 AND a.service_id = 1 AND b.month = 2 AND b.service_id = 1 AND b.grams > a.grams;
