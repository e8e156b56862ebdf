SELECT p.state, x.day FROM parcels p JOIN scans x ON x.parcel_id = p.id WHERE p.id = 4711;
