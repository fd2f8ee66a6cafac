"""A folder for each subject, which gives its sentences, tables, figures and exports."""
