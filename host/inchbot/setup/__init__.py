"""Making a newly built robot ready: its settings, its calibration and a check of each part."""
