"""What the patient takes home: the family sheet, the carer's sheet and the full translation."""
