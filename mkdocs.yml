site_name: mem
site_dir: build/manual
theme: material
plugins: [mem]
