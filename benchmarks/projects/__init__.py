"""Terminal tasks in three real projects. `projects.running.run(case, model)` runs one."""
