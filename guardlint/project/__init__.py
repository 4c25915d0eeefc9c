"""What a project is judged by: its settings, plugins, playbook and manifests."""
